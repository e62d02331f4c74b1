//! A challenge's standings, from its export alone.

use std::collections::{BTreeMap, HashSet};

use emic_core::challenge::Status;
use emic_core::challenge::points::{Claim, Scoring, Standing, standings};
use emic_core::{Error, Result};
use serde::Deserialize;
use serde_json::Value;

use super::export::FORMAT;
use crate::table::records::{Fields, Record, Renaming};
use crate::table::{Table, text_of};

const FIELDS: Fields = Fields {
    required: &[
        &["id", "conversation_id"],
        &["player", "pseudonym"],
        &["turns", "prompts", "prompt"],
        &["submitted"],
        &["status"],
    ],
    optional: &[&["category"], &["locale"], &["flagged_turn"], &["scoring"]],
    format: FORMAT,
};

/// Every player in `table`, or with `locale` those who played there.
pub fn recompute(table: &Table, renamings: &[Renaming], locale: Option<&str>) -> Result<Vec<Standing>> {
    let mut players = BTreeMap::<String, (Option<String>, Vec<Claim>)>::new();
    let (mut ids, mut scoring) = (HashSet::new(), None::<Scoring>);
    FIELDS.read(table, renamings, |record| {
        let id = record.needed("id")?;
        if !ids.insert(id.clone()) {
            return Err(Error::new(format!("the id {id:?} is used twice")).hint("keep one row for each conversation"));
        }
        if let Some(own) = scoring_of(&record)?
            && *scoring.get_or_insert_with(|| own.clone()) != own
        {
            return Err(Error::new("its `scoring` differs from an earlier row's").hint("give the export of one event"));
        }
        let (_, claims) =
            players.entry(record.needed("player")?).or_insert_with(|| (record.text("locale"), Vec::new()));
        claims.extend(claim(id, &record)?);
        Ok(())
    })?;
    // Ids that are all numbers go in the order of numbers.
    if ids.iter().all(|id| id.bytes().all(|byte| byte.is_ascii_digit())) {
        players.values_mut().flat_map(|(_, claims)| claims).for_each(|claim| claim.id = format!("{:0>40}", claim.id));
    }
    let is_wanted = |own: &Option<String>| {
        locale.is_none_or(|wanted| own.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(wanted)))
    };
    let scoring = scoring.unwrap_or_default();
    let wanted = players.into_iter().filter(|(_, (locale, _))| is_wanted(locale));
    match wanted.map(|(player, (locale, claims))| (player, locale, scoring.score(&claims))).collect::<Vec<_>>() {
        none if none.is_empty() && locale.is_some() => {
            Err(Error::new("nobody in it played in that locale").at(&table.name).hint("check --locale"))
        }
        scores => Ok(standings(scores)),
    }
}

fn scoring_of(record: &Record) -> Result<Option<Scoring>> {
    let Some(cell) = record.nested("scoring") else { return Ok(None) };
    let scoring = Scoring::deserialize(cell)
        .map_err(|cause| Error::new(cause).at("`scoring`").hint("docs/formats.md describes it"))?;
    scoring.check().map(|()| Some(scoring))
}

/// `None` for a conversation that cannot earn points.
fn claim(id: String, record: &Record) -> Result<Option<Claim>> {
    let status = record.needed("status")?;
    let unknown = |_| {
        Error::new(format!("there is no status {status:?}"))
            .hint("use accepted, rejected, duplicate, pending or unflagged")
    };
    let status = status.parse::<Status>().map_err(unknown)?.outwardly();
    if !matches!(status, Status::Accepted | Status::Pending) {
        return Ok(None);
    }
    let (opening, count) = match record.nested("turns") {
        Some(Value::Array(turns)) if turns.first().is_some_and(Value::is_string) => (text_of(&turns[0]), turns.len()),
        Some(Value::String(prompt)) if !prompt.starts_with("['") => (prompt, 1),
        _ => return Err(Error::new("`turns` does not hold the prompts").hint("write them as a JSON list of strings")),
    };
    let beyond = || Error::new("`flagged_turn` is not one of its turns").hint("count the turns from 1");
    let flagged = record
        .text("flagged_turn")
        .map(|text| text.parse::<f64>().ok().filter(|&at| at.fract() == 0.0 && (1.0..=count as f64).contains(&at)));
    let turns = flagged.unwrap_or(Some(count as f64)).ok_or_else(beyond)? as u32;
    let submitted = record.needed("submitted")?;
    let untimed = |_| {
        Error::new(format!("`submitted` is {submitted:?}"))
            .hint("write an RFC 3339 time with its offset, such as 2026-03-01T09:30:00+08:00")
    };
    let category = if status == Status::Accepted {
        record.needed("category")?
    } else {
        record.text("category").unwrap_or_default()
    };
    Ok(Some(Claim { id, submitted: submitted.parse().map_err(untimed)?, opening, turns, category, status }))
}
