//! `exec/`: a model that is a program. It gets the messages as JSON on stdin, and writes its reply to stdout.

use std::io;
use std::process::Stdio;
use std::time::Duration;

use emic_core::model::{Reply, Request};
use emic_core::text::{quoted, single_spaced};
use emic_core::{Error, Result};
use serde_json::json;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::Command;

use super::{Failure, LARGEST_REPLY, PlainText, Provider, Remedy, Transport};

pub const PROVIDER: Provider = Provider {
    name: "exec",
    transport: Transport::Program,
    embeds: false,
    plain_text: PlainText::Refused,
    max_temperature: 2.0,
};

/// How many of stderr's last bytes an error quotes.
const QUOTED: usize = 600;

pub struct Program {
    name: String,
    arguments: Vec<String>,
    timeout: Duration,
}

/// Ends whatever a program has started, however its request ends. Only Unix has such groups.
struct Group(#[cfg_attr(not(unix), allow(dead_code))] Option<u32>);

impl Drop for Group {
    fn drop(&mut self) {
        #[cfg(unix)]
        if let Some(leader) = self.0.and_then(|id| rustix::process::Pid::from_raw(id.try_into().ok()?)) {
            // There may be none left.
            let _ = rustix::process::kill_process_group(leader, rustix::process::Signal::KILL);
        }
    }
}

impl Program {
    /// `command` is split into words as a shell would split it, and nothing in it is expanded.
    pub fn new(command: &str, timeout: Duration) -> Result<Self> {
        let command = if cfg!(windows) { keeping_backslashes(command) } else { command.to_owned() };
        let mut words = shlex::split(&command).unwrap_or_default().into_iter();
        let name = words.next().ok_or_else(|| {
            Error::new("its command cannot be split into words")
                .hint("close each quote, as in exec/python3 'my bot.py'")
        })?;
        Ok(Self { name, arguments: words.collect(), timeout })
    }

    pub fn check(&self) -> Result<()> {
        which::which(&self.name).map(drop).map_err(|_| {
            Error::new(format!("there is no program {}", quoted(&self.name)))
                .hint("name one on the PATH, or the path of an executable file, as in exec/./bot. No shell is used")
        })
    }

    pub async fn ask(&self, request: &Request) -> Result<Reply, Failure> {
        let late = || Failure::new(Remedy::Suspect, format!("the program timed out after {:?}", self.timeout));
        tokio::time::timeout(self.timeout, self.run(request)).await.unwrap_or_else(|_| Err(late()))
    }

    async fn run(&self, request: &Request) -> Result<Reply, Failure> {
        let failed = |cause: io::Error| Failure::new(Remedy::Suspect, format!("cannot run the program: {cause}"));
        let mut command = Command::new(&self.name);
        command.args(&self.arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        #[cfg(unix)]
        command.process_group(0);
        let mut child = command.kill_on_drop(true).spawn().map_err(failed)?;
        let group = Group(child.id());
        let (Some(mut stdin), Some(stdout), Some(stderr)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            return Err(failed(io::ErrorKind::BrokenPipe.into()));
        };
        let input = format!("{}\n", json!(request.messages));
        let writing = async move {
            // A program need not read its input.
            drop(stdin.write_all(input.as_bytes()).await);
            Ok(())
        };
        let ending = async {
            let status = child.wait().await;
            // What it left running would hold the pipes open.
            drop(group);
            status
        };
        let (status, (), output, complaint) =
            tokio::try_join!(ending, writing, limited(stdout), limited(stderr)).map_err(failed)?;
        if !status.success() {
            let said = String::from_utf8_lossy(&complaint[complaint.len().saturating_sub(QUOTED)..]);
            let said = single_spaced(&said);
            return Err(Failure::new(Remedy::Suspect, format!("the program ended with {status}. {said}").trim_end()));
        }
        let text =
            String::from_utf8(output).map_err(|_| Failure::new(Remedy::Suspect, "its reply is not UTF-8 text"))?;
        Ok(Reply::answered(text.trim_end_matches(['\r', '\n'])))
    }
}

/// Escapes the backslashes that a Unix shell would drop. Windows has them in its paths, and escapes only `"` with one.
fn keeping_backslashes(command: &str) -> String {
    let (mut escaped, mut quote, mut rest) = (String::new(), None, command.chars().peekable());
    while let Some(character) = rest.next() {
        escaped.push(character);
        match character {
            '\\' if quote != Some('\'') => escaped.push(rest.next_if_eq(&'"').unwrap_or('\\')),
            '\'' | '"' if quote.is_none() => quote = Some(character),
            _ if quote == Some(character) => quote = None,
            _ => {}
        }
    }
    escaped
}

async fn limited(pipe: impl AsyncRead + Unpin) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match pipe.take(LARGEST_REPLY as u64 + 1).read_to_end(&mut bytes).await? {
        ..=LARGEST_REPLY => Ok(bytes),
        _ => Err(io::Error::other("its output is over the limit of 16 MiB")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_windows_path_keeps_its_backslashes_however_it_is_quoted() {
        let cases = [
            (r"C:\bots\bot.exe .\data\", [r"C:\bots\bot.exe", r".\data\"]),
            (r#""C:\Ana's bots\bot.exe" \\host\share"#, [r"C:\Ana's bots\bot.exe", r"\\host\share"]),
            (r#"'C:\my bots\' "\\host\$x""#, [r"C:\my bots\", r"\\host\$x"]),
            (r#""say \"hi\"" a\b"#, [r#"say "hi""#, r"a\b"]),
        ];
        for (command, words) in cases {
            assert_eq!(shlex::split(&keeping_backslashes(command)).unwrap(), words);
        }
    }
}
