//! Tables with a few fixed fields, such as labels, a challenge's export or a replay.

use emic_core::text::name_key;
use emic_core::{Error, Result};

use super::{BadRows, FieldSpec, Layout, MapRule, Mapping, Numbers, Place, RowReader, Schema, Table, TableRow};

/// A field's name and then the other names that its column may have, with spaces between.
pub type Aliases = &'static str;

fn spec(names: &Aliases) -> FieldSpec {
    let name = names.split(' ').next().unwrap_or_default();
    let field = FieldSpec::new(name, names, MapRule::Replace);
    match name {
        "language" => field.or_nested(names),
        "label" | "locale" | "category" => field.or_nested(name),
        _ => field,
    }
}

fn no_column(field: &str, columns: &[String]) -> Error {
    Error::new(format!("it has no column `{field}`, only {}", columns.join(", ")))
}

/// A table that takes `--map`.
pub struct Fields {
    pub required: &'static [Aliases],
    pub optional: &'static [Aliases],
    /// The newest `format` that this release reads.
    pub format: u32,
}

impl Fields {
    /// Gives each row of `table` to `visit`, and then lists those that it refused.
    pub fn read(
        &self,
        table: &Table,
        mappings: &[Mapping],
        mut visit: impl FnMut(TableRow) -> Result<()>,
    ) -> Result<()> {
        let fields = [self.required, self.optional, &["format"]].concat().iter().map(spec).collect();
        let schema = Schema { arrange: keep_last_spelling, numbers: Numbers::Exact, ..Schema::new(fields, mappings)? };
        let (mut reader, mut bad) = (RowReader::new(&schema), BadRows::default());
        reader.read(table, |place, row| {
            let format = row.as_ref().ok().and_then(|row| row.text("format")?.parse::<f64>().ok());
            Error::check_format(format.map_or(1, |format| format as u32), self.format)?;
            row.and_then(&mut visit).unwrap_or_else(|error| bad.add(&table.name, place, error));
            Ok(())
        })?;
        table.tell();
        let columns = reader.checked_columns().map_err(|error| error.at(&table.name))?;
        let absent = self.required.iter().map(|names| spec(names).name).find(|field| !reader.has_met(field));
        if let Some((field, columns)) = absent.zip(columns) {
            let error = no_column(field, &columns[..columns.len().min(30)]).at(&table.name);
            return Err(error.hint(format!(
                "name the column with --map {field}=COLUMN; if the first row is data, add --no-header"
            )));
        }
        bad.refuse(None)
    }
}

/// Of columns that differ only in punctuation, as a database's `_id` and the `id` after it do, the last counts.
fn keep_last_spelling(layout: &mut Layout, _: &[(String, String)]) {
    for columns in layout.fields.values_mut() {
        *columns = Vec::from_iter(columns.iter().rfind(|name| name_key(name) == name_key(&columns[0])).cloned());
    }
}

/// Which of the fields `wanted` a table has columns for, in their order.
pub fn columns(table: &Table, wanted: &[Aliases]) -> Result<Vec<&'static str>> {
    let schema = Schema::new(wanted.iter().map(spec).collect(), &[])?;
    let mut reader = RowReader::new(&schema);
    reader.read(table, |_, _| Ok(()))?;
    Ok(schema.fields.iter().map(|field| field.name).filter(|field| reader.has_met(field)).collect())
}

/// As [`Fields::read`], for tables that take no `--map`. A row that lacks one of the columns ends the reading.
pub fn read_unmapped(
    tables: &[Table],
    required: &[Aliases],
    mut visit: impl FnMut(&Table, Place, TableRow) -> Result<()>,
) -> Result<()> {
    let (schema, mut bad) = (Schema::new(required.iter().map(spec).collect(), &[])?, BadRows::default());
    let fields: Vec<_> = schema.fields.iter().map(|field| field.name).collect();
    for table in tables {
        RowReader::new(&schema).read(table, |place, row| {
            if let Ok(TableRow { layout, .. }) = &row
                && let Some(field) = fields.iter().find(|&&field| !layout.has(field))
            {
                return Err(no_column(field, &layout.names).at(place).hint(format!("it needs {}", fields.join(", "))));
            }
            row.and_then(|row| visit(table, place, row)).unwrap_or_else(|error| bad.add(&table.name, place, error));
            Ok(())
        })?;
        table.tell();
    }
    bad.refuse(None)
}
