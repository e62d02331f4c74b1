//! The XML inside a workbook. It is packed here, since a changed byte of an archive only fails its checksum.

#![no_main]

use std::io::{Cursor, Write};

use emic_data::dataset::{Dataset, ReadOptions};
use emic_data::table::{Table, TableOptions};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

const PACKAGE: &str = r#"<Relationships><Relationship Id="r1" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument" Target="xl/workbook.xml"/></Relationships>"#;
const BOOK: &str = r#"<workbook xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"><sheets><sheet name="S" sheetId="1" r:id="r1"/></sheets></workbook>"#;
const LINKS: &str = r#"<Relationships><Relationship Id="r1" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet" Target="worksheets/sheet1.xml"/></Relationships>"#;

/// An ods file's content, or else an xlsx file's sheet, styles and shared strings, with an empty line between them.
fn packed(xml: &str) -> zip::result::ZipResult<(&'static str, Vec<u8>)> {
    let (name, files) = if xml.starts_with("<office") {
        let kind = "application/vnd.oasis.opendocument.spreadsheet";
        ("set.ods", vec![("mimetype", kind), ("META-INF/manifest.xml", "<manifest/>"), ("content.xml", xml)])
    } else {
        let frame = [("_rels/.rels", PACKAGE), ("xl/workbook.xml", BOOK), ("xl/_rels/workbook.xml.rels", LINKS)];
        let parts = ["xl/worksheets/sheet1.xml", "xl/styles.xml", "xl/sharedStrings.xml"];
        ("set.xlsx", frame.into_iter().chain(parts.into_iter().zip(xml.split("\n\n"))).collect())
    };
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, text) in files {
        archive.start_file(path, SimpleFileOptions::default().compression_method(CompressionMethod::Stored))?;
        archive.write_all(text.as_bytes())?;
    }
    Ok((name, archive.finish()?.into_inner()))
}

libfuzzer_sys::fuzz_target!(|xml: &str| {
    let (name, bytes) = packed(xml).unwrap();
    let table = Table::from_bytes(name.into(), bytes, &TableOptions::default());
    let options = ReadOptions { skip_invalid: true, ..ReadOptions::default() };
    if let Ok(dataset) = Dataset::read([Ok(table)], &options, |_| {}) {
        assert_eq!(dataset.items().map(Result::unwrap).count(), dataset.len());
    }
});
