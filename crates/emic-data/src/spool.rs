//! A list kept in a temporary file, so that memory does not grow with the size of a job.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::marker::PhantomData;
use std::sync::{Mutex, PoisonError};

use emic_core::{Error, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

const BUFFER: usize = 1 << 16;

/// Where a value is.
#[derive(Debug, Clone, Copy)]
pub struct Slot(u64);

pub struct Spool<T> {
    lines: Mutex<Lines>,
    holds: PhantomData<fn(T) -> T>,
}

/// A line of JSON for each value. The file has no name, so that nothing is left of it however the process ends.
struct Lines {
    file: File,
    written: u64,
    unwritten: Vec<u8>,
}

/// One reader's place in the lines.
struct Cursor<'a>(&'a Mutex<Lines>, u64);

pub(crate) fn failed(cause: io::Error) -> Error {
    Error::file("use a temporary file in", &std::env::temp_dir(), &cause)
}

impl<T: Serialize + DeserializeOwned> Spool<T> {
    pub fn new() -> Result<Self> {
        let lines = Lines { file: tempfile::tempfile().map_err(failed)?, written: 0, unwritten: Vec::new() };
        Ok(Self { lines: Mutex::new(lines), holds: PhantomData })
    }

    pub fn push(&self, value: &T) -> Result<Slot> {
        let lines = &mut *self.lines.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = Slot(lines.written + lines.unwritten.len() as u64);
        crate::files::write_line(&mut lines.unwritten, value).map_err(failed)?;
        if lines.unwritten.len() >= BUFFER {
            lines
                .file
                .seek(SeekFrom::Start(lines.written))
                .and_then(|_| lines.file.write_all(&lines.unwritten))
                .map_err(failed)?;
            lines.written += lines.unwritten.len() as u64;
            lines.unwritten.clear();
        }
        Ok(slot)
    }

    pub fn get(&self, Slot(offset): Slot) -> Result<T> {
        let mut line = Vec::new();
        BufReader::new(Cursor(&self.lines, offset)).read_until(b'\n', &mut line).map_err(failed)?;
        serde_json::from_slice(&line).map_err(|cause| failed(cause.into()))
    }

    /// The values at the positions that are `wanted`, in the order in which they were pushed.
    pub fn values(&self, wanted: impl Fn(usize) -> bool) -> impl Iterator<Item = Result<T>> {
        self.json(wanted).map(|line| line.and_then(|line| Ok(serde_json::from_str(&line)?)).map_err(failed))
    }

    /// The same values, each as a line of JSON without its line break.
    pub(crate) fn json(&self, wanted: impl Fn(usize) -> bool) -> impl Iterator<Item = io::Result<String>> {
        let lines = BufReader::with_capacity(BUFFER, Cursor(&self.lines, 0)).lines();
        lines.enumerate().filter(move |(at, line)| line.is_err() || wanted(*at)).map(|(_, line)| line)
    }
}

impl Read for Cursor<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Lines { file, written, unwritten } = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let length = match self.1.checked_sub(*written) {
            Some(past) => (&unwritten[past as usize..]).read(buffer)?,
            None => file.seek(SeekFrom::Start(self.1)).and_then(|_| file.take(*written - self.1).read(buffer))?,
        };
        self.1 += length as u64;
        Ok(length)
    }
}
