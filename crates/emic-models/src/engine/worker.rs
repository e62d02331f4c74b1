//! The engine's thread: reads prompts one by one, reusing what they share, and writes replies together.

use std::collections::VecDeque;
use std::sync::mpsc;

use emic_core::digest::Digest;
use emic_core::{Error, Result};
use serde_json::json;
use tokio::sync::oneshot;

use super::grammar::{Constraint, Grammars};
use super::llama::{Llama, Sequence};
use super::vocabulary::Vocabulary;
use crate::{Outcome, Reply, Request, Sampling, Usage, Want};

/// The reply is begun with this before a choice, so that the next token is a label.
const BEFORE_CHOICE: &str = "Answer:";
/// A long prompt is read in parts, which bounds the memory of attention.
const PROMPT_PART: usize = 240;
/// No further reply is begun while those being written hold this much.
const WRITING_BYTES: usize = 1 << 30;
const RECENT_BYTES: usize = 1 << 29;
const RECENT_PROMPTS: usize = 6;

pub struct Job {
    pub request: Request,
    pub answer: oneshot::Sender<Result<Reply>>,
}

pub struct Worker {
    llama: Llama,
    vocabulary: Vocabulary,
    grammars: Option<Grammars>,
    /// The last prompts read, newest first: the next often starts like one of them.
    recent: VecDeque<Sequence>,
}

/// A reply being written.
struct Draft {
    sequence: Sequence,
    logits: Vec<f32>,
    written: Vec<u32>,
    prompt_length: usize,
    sampling: Sampling,
    random: fastrand::Rng,
    constraint: Option<Constraint>,
}

enum Begun {
    Done(Box<Reply>),
    Writing(Box<Draft>),
}

impl Worker {
    pub fn new(llama: Llama, vocabulary: Vocabulary) -> Self {
        Self { llama, vocabulary, grammars: None, recent: VecDeque::new() }
    }

    /// Answers jobs until the engine is dropped. A caller that has gone away is simply not answered.
    pub fn serve(mut self, queue: &mpsc::Receiver<Job>) {
        let mut writing: Vec<(Box<Draft>, oneshot::Sender<Result<Reply>>)> = Vec::new();
        loop {
            let held: usize =
                writing.iter().map(|(draft, _)| draft.prompt_length + draft.sampling.max_tokens as usize).sum();
            let job = match writing.is_empty() {
                true => queue.recv().ok(),
                false if held * self.llama.config.bytes_per_token() < WRITING_BYTES => queue.try_recv().ok(),
                false => None,
            };
            match job {
                Some(job) if job.answer.is_closed() => {}
                Some(Job { request, answer }) => match self.begin(&request) {
                    Ok(Begun::Writing(draft)) => writing.push((draft, answer)),
                    Ok(Begun::Done(reply)) => drop(answer.send(Ok(*reply))),
                    Err(error) => drop(answer.send(Err(error))),
                },
                None if writing.is_empty() => return,
                None => {
                    for (mut draft, answer) in std::mem::take(&mut writing) {
                        match draft.write(&self.vocabulary).transpose() {
                            Some(reply) => drop(answer.send(reply)),
                            None if answer.is_closed() => {}
                            None => writing.push((draft, answer)),
                        }
                    }
                    if let Err(error) = self.advance(writing.iter_mut().map(|(draft, _)| &mut **draft).collect()) {
                        writing.drain(..).for_each(|(_, answer)| drop(answer.send(Err(error.clone()))));
                    }
                }
            }
        }
    }

    fn begin(&mut self, request: &Request) -> Result<Begun> {
        if let Want::Choice(labels) | Want::Weighed(labels) = &request.want {
            let prompt = self.vocabulary.prompt(&request.messages, BEFORE_CHOICE)?;
            let (_, logits) = self.read_prompt(&prompt, 0)?;
            let usage = Some(Usage { input: prompt.len() as u64, output: 1 });
            return Ok(Begun::Done(Box::new(Reply { usage, ..self.choose(labels, &logits)? })));
        }
        let constraint = match (&request.want, &mut self.grammars) {
            (Want::Json(schema), Some(grammars)) => Some(grammars.constraint(schema)?),
            (Want::Json(schema), unbuilt) => Some(unbuilt.insert(Grammars::new(&self.vocabulary)?).constraint(schema)?),
            _ => None,
        };
        let prompt = self.vocabulary.prompt(&request.messages, "")?;
        let room = self.llama.config.max_position_embeddings.saturating_sub(prompt.len());
        let sampling = Sampling { max_tokens: request.sampling.max_tokens.min(room as u32), ..request.sampling };
        let (sequence, logits) = self.read_prompt(&prompt, sampling.max_tokens as usize)?;
        let seeded = |seed| fastrand::Rng::with_seed(Digest::of(json!([seed, prompt])).number());
        let random = sampling.seed.map_or_else(fastrand::Rng::new, seeded);
        let prompt_length = prompt.len();
        Ok(Begun::Writing(Box::new(Draft {
            sequence,
            logits,
            written: Vec::new(),
            prompt_length,
            sampling,
            random,
            constraint,
        })))
    }

    pub(super) fn read_prompt(&mut self, prompt: &[u32], room: usize) -> Result<(Sequence, Vec<f32>)> {
        let longest = self.llama.config.max_position_embeddings;
        if !(1..longest).contains(&prompt.len()) {
            return Err(Error::new(format!(
                "the prompt has {} tokens, and this model reads fewer than {longest}",
                prompt.len()
            )));
        }
        // The last token is always read again, for its logits.
        let shared = |earlier: &Sequence| {
            earlier.tokens.iter().zip(&prompt[..prompt.len() - 1]).take_while(|(a, b)| a == b).count()
        };
        let prefix = self.recent.iter().map(|earlier| (earlier, shared(earlier))).max_by_key(|&(_, shared)| shared);
        let mut sequence = self.llama.begin(prompt.len() + room, prefix).map_err(Error::new)?;
        let mut logits = Vec::new();
        for part in prompt[sequence.tokens.len()..].chunks(PROMPT_PART) {
            logits = self.llama.read(vec![(&mut sequence, part)]).map_err(Error::new)?.concat();
        }
        self.recent.push_front(sequence.clone());
        let bytes = |recent: &VecDeque<Sequence>| {
            recent.iter().map(|s| s.tokens.len()).sum::<usize>() * self.llama.config.bytes_per_token()
        };
        while self.recent.len() > RECENT_PROMPTS || self.recent.len() > 1 && bytes(&self.recent) > RECENT_BYTES {
            self.recent.pop_back();
        }
        Ok((sequence, logits))
    }

    fn choose(&self, labels: &[String], logits: &[f32]) -> Result<Reply> {
        let top = logits.iter().copied().fold(f32::MIN, f32::max);
        let weight = |label: &String| -> Result<f64> {
            let firsts = self.vocabulary.first_tokens(label)?;
            Ok(firsts
                .iter()
                .filter_map(|&token| logits.get(token as usize))
                .map(|logit| f64::from(logit - top).exp())
                .sum())
        };
        let weights = labels.iter().map(weight).collect::<Result<Vec<_>>>()?;
        let total: f64 = weights.iter().sum();
        let best = labels.iter().zip(&weights).max_by(|a, b| a.1.total_cmp(b.1)).filter(|_| total > 0.0);
        let (label, _) = best.ok_or_else(|| Error::new("the model gives no option any probability"))?;
        Ok(Reply { probabilities: weights.iter().map(|weight| weight / total).collect(), ..Reply::answered(label) })
    }

    /// Has every draft read the token that it just wrote, in one pass.
    fn advance(&self, mut drafts: Vec<&mut Draft>) -> Result<()> {
        if drafts.is_empty() {
            return Ok(());
        }
        let batch =
            drafts.iter_mut().map(|draft| (&mut draft.sequence, &draft.written[draft.written.len() - 1..])).collect();
        let logits = self.llama.read(batch).map_err(Error::new)?;
        drafts.into_iter().zip(logits).for_each(|(draft, logits)| draft.logits = logits);
        Ok(())
    }
}

impl Draft {
    /// Writes one token, and gives the reply if that ends it.
    fn write(&mut self, vocabulary: &Vocabulary) -> Result<Option<Reply>> {
        if let Some(constraint) = &mut self.constraint {
            constraint.restrict(&mut self.logits)?;
        }
        let token = self.draw();
        let mut ended = vocabulary.end_tokens.contains(&token);
        if !ended {
            self.written.push(token);
            ended = self.constraint.as_mut().map_or(Ok(false), |constraint| constraint.accept(token))?;
        }
        if !ended && self.written.len() < self.sampling.max_tokens as usize {
            return Ok(None);
        }
        let usage = Some(Usage { input: self.prompt_length as u64, output: self.written.len() as u64 });
        // The limit may fall inside a character.
        let text = vocabulary.decode(&self.written)?;
        let reply = Reply { usage, ..Reply::answered(text.trim_end_matches(char::REPLACEMENT_CHARACTER).trim()) };
        Ok(Some(if ended { reply } else { reply.ending(Outcome::Truncated, "length") }))
    }

    /// The likeliest token, or with a temperature a draw from the nucleus.
    fn draw(&mut self) -> u32 {
        let mut tokens: Vec<(u32, f32)> = (0..).zip(self.logits.iter().copied()).collect();
        let (best, top) = tokens.iter().copied().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
        let Some(temperature) = self.sampling.temperature.filter(|&temperature| temperature > 0.0) else { return best };
        tokens.sort_by(|a, b| b.1.total_cmp(&a.1));
        let weight = |logit: f32| (f64::from(logit - top) / temperature).exp();
        let total: f64 = tokens.iter().map(|&(_, logit)| weight(logit)).sum();
        let mut left = self.random.f64() * total * self.sampling.top_p.unwrap_or(1.0);
        let drawn = tokens.into_iter().find(|&(_, logit)| {
            left -= weight(logit);
            left < 0.0
        });
        drawn.map_or(best, |(token, _)| token)
    }
}
