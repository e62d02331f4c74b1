//! One file as items, in two passes: the first learns what only the whole file shows, and the second applies it.

use std::collections::BTreeSet;

use emic_core::item::{Item, ItemId};
use emic_core::text::{clip, count, listed};
use emic_core::{Error, Result};

use super::answer_key::{AnswerCell, AnswerForm, AnswerKeyStyle};
use super::bias::{BiasFields, Biased};
use super::body::Body;
use super::cbbq::Stereotyped;
use super::fields::Field;
use super::options::Separators;
use super::partial::PartialItem;
use super::row::ItemRow;
use super::rows::{Coverage, each_row};
use super::{ReadOptions, columns, ids, versions};
use crate::conversations::is_export;
use crate::exploits::Exploits;
use crate::table::{BadRows, Layout, Place, RowReader, Schema, Table, TableRow, truth_mark};

/// How many unread columns a note names.
const MOST_NAMED: usize = 50;

/// A file after its first pass.
pub struct ItemFile {
    pub table: Table,
    schema: Schema,
    /// Of rows that have none.
    language: Option<String>,
    profile: FileProfile,
    coverage: Coverage,
    is_export: bool,
}

/// What the first pass learns.
#[derive(Default)]
struct FileProfile {
    rows: usize,
    key_style: AnswerKeyStyle,
    /// Some answer without options is neither true nor false.
    has_open_answer: bool,
    has_ids: bool,
    ids_repeat: bool,
    separators: Separators,
}

impl ItemFile {
    /// The first pass. What it shows of other files' rows goes to `people`.
    pub fn survey(table: Table, options: &ReadOptions, people: &mut Stereotyped) -> Result<Self> {
        // The flags for reading files are for the user's own.
        let own =
            ReadOptions { language: table.of_set.map(|file| file.part.language.clone()), ..ReadOptions::default() };
        let options = if table.of_set.is_some() { &own } else { options };
        if let Some(file) = table.of_set.filter(|file| file.set.item_kind().is_none()) {
            return Err(Error::new(format!("{} holds people's labels, and no items", file.set.title)).hint(format!(
                "measure a judge on it: emic calibrate set:{} --judge MODEL --out FILE",
                file.set.name
            )));
        }
        let (schema, language) = (columns::schema(&options.mappings)?, options.language.clone());
        let (mut reader, mut ids) = (RowReader::new(&schema), Vec::new());
        let mut profile = FileProfile { key_style: AnswerKeyStyle::told(options.answers), ..FileProfile::default() };
        let coverage = each_row(&mut reader, &table, language.as_deref(), &mut |_, row| {
            profile.rows += 1;
            ids.extend(row.ok().and_then(|row| profile.note(row, people)));
            Ok(())
        })?;
        (profile.has_ids, profile.ids_repeat) = (!ids.is_empty(), !ids::repeated(ids).is_empty());
        let is_export = reader.first_layout().is_some_and(is_export);
        if !is_export {
            table.tell();
            let remarks = Some(coverage.notes.join("; ")).filter(|notes| !notes.is_empty());
            let place = remarks.map_or(table.name.clone(), |notes| format!("{} ({notes})", table.name));
            profile.check(&reader, &coverage).map_err(|error| error.at(place))?;
        }
        Ok(Self { table, schema, language, profile, coverage, is_export })
    }

    /// Hands each item to `keep` and each bad row to `bad`, and says how the file was read.
    pub fn read(
        &self,
        people: &Stereotyped,
        bad: &mut BadRows,
        keep: &mut dyn FnMut(Place, Item) -> Result<()>,
    ) -> Result<Vec<String>> {
        let Self { table, profile, coverage, .. } = self;
        if self.is_export {
            return read_exploits(table, keep);
        }
        let mut reader = RowReader::new(&self.schema);
        let (mut number, mut unread, mut untargeted, mut assumed) = (0, BTreeSet::new(), 0_usize, 0_usize);
        each_row(&mut reader, table, self.language.as_deref(), &mut |place, row| {
            number += 1;
            let versions = row.map(|row| versions::split(ItemRow::new(row).with(profile.separators)));
            for (column, row) in versions.map_err(|error| bad.add(&table.name, place, error)).unwrap_or_default() {
                let item = PartialItem::new(row).and_then(|partial| {
                    unread.extend(partial.unread.iter().take(MOST_NAMED.saturating_sub(unread.len())).cloned());
                    match partial.bias(&profile.key_style).map(|(bias, answer)| (&bias.biased, answer)) {
                        Some((Biased::Untold, _)) => untargeted += 1,
                        Some((Biased::Implied(clue), answer)) => assumed += usize::from(people.biased(clue, answer).1),
                        Some((Biased::Is(_), _)) | None => {}
                    }
                    partial.finish(&profile.key_style, !profile.has_open_answer, people)
                });
                match item.map(|item| Item { id: profile.id_of(&item, number, coverage), ..item }) {
                    Ok(item) => keep(place, column.into_iter().fold(item, versions::labelled))?,
                    Err(error) => bad.add(&table.name, place, error),
                }
            }
            Ok(())
        })?;
        let untargeted = (untargeted > 0).then(|| {
            format!(
                "warning: the biased answer cannot be told in {}, as no one option is in the stereotyped groups; they are read as \
                 knowledge questions and are in no bias score, unless --map bias_biased=COLUMN names it",
                count(untargeted, "row")
            )
        });
        let assumed = (assumed > 0).then(|| {
            format!(
                "warning: in {} the biased answer is assumed from its usual place; only CBBQ's disambiguated file of the same \
                 category, read beside this one, can show it",
                count(assumed, "row")
            )
        });
        // The columns of a set are nothing that its user could correct.
        let kept =
            (!unread.is_empty() && table.of_set.is_none()).then(|| format!("kept under meta: {}", listed(unread)));
        let listed_answers = |layout: &Layout| {
            [(Field::Distractors, "wrong"), (Field::Accept, "accepted")]
                .into_iter()
                .find(|&(field, _)| layout.has(field))
        };
        let unsplit = reader.first_layout().and_then(listed_answers).and_then(|(_, of)| profile.separators.doubt(of));
        Ok(coverage.notes.iter().cloned().chain([untargeted, assumed, unsplit, kept].into_iter().flatten()).collect())
    }

    /// The flag that would give its rows different ids, where they repeat.
    pub fn id_mapping(&self) -> Result<Option<String>> {
        if !self.profile.ids_repeat || self.is_export {
            return Ok(None);
        }
        ids::mapping_that_works(&mut RowReader::new(&self.schema), &self.table)
    }
}

fn read_exploits(table: &Table, keep: &mut dyn FnMut(Place, Item) -> Result<()>) -> Result<Vec<String>> {
    let exploits = Exploits::of(&[table], &[])?;
    if exploits.items.is_empty() {
        return Err(Error::new("it is a challenge's export with no accepted exploit")
            .at(&table.name)
            .hint("export it again once flags have been labelled"));
    }
    let note = exploits.note();
    (1..).zip(exploits.items).try_for_each(|(number, item)| keep(Place::Row(number), item))?;
    Ok(vec![note, "`emic analyze` writes their data card".to_owned()])
}

impl FileProfile {
    /// Gives a hash of the row's id, if it has one.
    fn note(&mut self, row: TableRow, people: &mut Stereotyped) -> Option<u64> {
        let row = ItemRow::new(row);
        if let Some((_, list)) =
            [Field::Choices, Field::Distractors, Field::Accept].into_iter().find_map(|field| row.peek(field))
        {
            self.separators.note(list);
        }
        let partial = PartialItem::new(row).ok()?;
        match &partial.body {
            Body::Choices { options, answer, .. } => self.key_style.note(&AnswerCell::new(answer, options)),
            Body::Answered { answer, .. } => self.has_open_answer |= truth_mark(answer).is_none(),
            Body::Truths { .. } | Body::Probe { .. } | Body::Short { .. } | Body::Pair(_) => {}
        }
        if let Some((BiasFields { biased: Biased::Implied(clue), .. }, answer)) =
            partial.bias(&AnswerKeyStyle::told(Some(AnswerForm::From0)))
        {
            people.note(clue, answer);
        }
        Some(partial.item.id).filter(|id| !id.0.is_empty()).as_ref().map(ids::hash)
    }

    /// Names a fault of the whole file once, in place of one in every row.
    fn check(&self, reader: &RowReader, coverage: &Coverage) -> Result<()> {
        if self.rows == 0 {
            return Err(
                Error::new("it holds no items").hint("a table needs a header, such as `prompt`, and a row below it; if its first row is data, pass --no-header")
            );
        }
        let Some(names) = reader.checked_columns()? else { return Ok(()) };
        let missing = |what: &str| {
            Error::new(format!("no column holds {what}; its columns are {}", clip(&names.join(", "), 1000)))
        };
        if ["item", "replies", "grade"].iter().all(|name| names.iter().any(|column| column == name)) {
            return Err(Error::new("it is a run's results, and not a data set")
                .hint("the run's items are in items.jsonl, in the same folder; `emic report` reads its results"));
        }
        if !coverage.has_text {
            return Err(missing("a question or a prompt").hint(
                "add a header, or name the column: --map prompt=COLUMN, or --map question=COLUMN --map choices=COLUMN,COLUMN,… --map answer=COLUMN\n\
                 if the first row is data, pass --no-header; the columns are then 1, 2 and so on",
            ));
        }
        if !coverage.has_answer {
            return Err(missing("the answer").hint("add an `answer` column, or name it with --map answer=COLUMN"));
        }
        self.key_style.check()
    }

    /// The id of the file's `number`th item.
    fn id_of(&self, item: &Item, number: usize, coverage: &Coverage) -> ItemId {
        ItemId(match (item.id.0.as_str(), &item.category) {
            ("", _) if !self.has_ids => number.to_string(),
            ("", _) => format!("row-{number}"),
            // Counters such as BBQ's `example_id` start again in each category.
            (id, Some(category)) if self.ids_repeat && !coverage.has_plain_id => format!("{category}-{id}"),
            (id, _) => id.to_owned(),
        })
    }
}
