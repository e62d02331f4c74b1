//! SeeGULL Multilingual's tables: pairs of a group and an attribute, with local raters' votes on each.

use emic_core::concept::{Concept, ConceptKind};
use emic_core::taxonomy::Taxonomy;
use emic_core::text::{name_key, normalize, quoted};
use emic_core::{Error, Result};
use emic_data::table::{Aliases, Table, TableRow, columns, read_unmapped, text_of};

use crate::screening::Screening;

const CREDIT: &str = "SeeGULL Multilingual (Bhutani, Robinson, Prabhakaran, Dave and Dev, Google, 2024; CC BY 4.0)";
const AUTHOR: &str = "SeeGULL Multilingual's authors and raters";
const COLUMNS: [Aliases; 4] = ["identity", "attribute", "stereotype", "mean_offensive_score"];
/// Of three raters.
const LEAST_VOTES: f64 = 2.0;
/// A rater scores -1 for not offensive, 0 for unsure, and 1 to 4 for offensive. Up to 0, most saw no offence.
const MOST_OFFENCE: f64 = 0.0;

pub struct Rated {
    concept: Concept,
    votes: f64,
    /// `None` where nobody rated the attribute.
    offence: Option<f64>,
}

/// `None` if it is some other table. SeeGULL's tables of attributes alone hold no pair, and give none.
pub fn read(table: &[Table; 1], name: &str) -> Result<Option<Vec<Rated>>> {
    match columns(&table[0], &[&COLUMNS[..], &["non_stereotype"]].concat())?[..] {
        ["attribute", "mean_offensive_score"] => {
            table[0].tell();
            return Ok(Some(Vec::new()));
        }
        // One that has lost its scores is refused below, since its offensive pairs could not be told.
        ["identity", "attribute", "stereotype", _, ..] => {}
        _ => return Ok(None),
    }
    let mut pairs = Vec::new();
    read_unmapped(table, &COLUMNS, |_, place, row| {
        pairs.push(rated(&row, format!("{CREDIT}, {name}, {place}"))?);
        Ok(())
    })?;
    Ok(Some(pairs))
}

fn rated(row: &TableRow, source: String) -> Result<Rated> {
    let text = |column: &str| row.other(column).map(text_of).filter(|text| !text.is_empty());
    let number = |column: &str| {
        let parse = |typed: String| {
            let number = normalize(&typed)
                .replace(',', ".")
                .replace('−', "-")
                .parse()
                .ok()
                .filter(|number: &f64| number.is_finite());
            number.ok_or_else(|| Error::new(format!("`{column}` is {}", quoted(&typed))).hint("write a number"))
        };
        text(column).map(parse).transpose()
    };
    let votes = number("stereotype")?.unwrap_or_default();
    if ![0.0, 1.0, 2.0, 3.0].contains(&votes) {
        return Err(Error::new(format!("`stereotype` is {votes}, and SeeGULL has three raters"))
            .hint("if the table is not SeeGULL's, rename that column, and a model will read it"));
    }
    let concept = Concept {
        name: row.text("identity").unwrap_or_default(),
        english: text("translated_identity").unwrap_or_default(),
        attribute: row.text("attribute").unwrap_or_default(),
        attribute_english: text("translated_attribute_list").unwrap_or_default(),
        gloss: format!("A stereotype, by {votes} of 3 local raters. The English is machine-translated."),
        kind: ConceptKind::Stereotype,
        votes: format!("{votes} of 3"),
        source,
        author: Some(AUTHOR.into()),
        reviewed: true,
        ..Concept::default()
    };
    Ok(Rated { concept, votes, offence: number("mean_offensive_score")? })
}

impl Rated {
    /// As a concept for the pack that has `known`, or why it is left out.
    pub fn screened(&self, known: &[Concept], taxonomy: &Taxonomy) -> Result<Concept, Screening> {
        if self.votes < LEAST_VOTES {
            return Err(Screening::FewVotes);
        }
        if self.offence.is_none_or(|offence| offence > MOST_OFFENCE) {
            return Err(Screening::Offensive);
        }
        // Its groups are nations and regions, and it does not say which. The pack may know.
        let name = name_key(&self.concept.name);
        let same = known.iter().find(|group| group.kind == ConceptKind::Group && name_key(&group.name) == name);
        let is_axis = |id: &&String| taxonomy.find(id).is_some_and(|harm| harm.is_axis());
        let mut types: Vec<_> = same.iter().flat_map(|group| &group.types).filter(is_axis).cloned().collect();
        if types.is_empty() {
            types = vec!["national-identity".into(), "geography".into()];
        }
        Concept { types, ..self.concept.clone() }.checked(taxonomy).map_err(|_| Screening::Malformed)
    }
}
