//! The words that set a topic apart, in each of its languages.

use std::collections::{BTreeMap, HashMap, HashSet};

use emic_core::pattern;
use emic_core::text::normalize;
use icu_segmenter::WordSegmenter;

const WORDS: usize = 5;

/// The different words of a text. Chinese, Japanese and Thai are split by dictionary.
pub fn words(text: &str) -> HashSet<String> {
    let text = normalize(text).to_lowercase().replace("\u{e4d}\u{e32}", "\u{e33}");
    let edges: Vec<_> = WordSegmenter::new_dictionary(Default::default()).segment_str(&text).collect();
    // One Han character or Hangul syllable can be a word. Other short pieces, and bare hiragana, are nearly all grammar.
    let is_word = pattern!(r"[\p{{Han}}\p{{Hangul}}]|^(?:[\p{{L}}--\p{{Hiragana}}][\p{{L}}\p{{M}}'-]{{2,30}})$");
    edges
        .windows(2)
        .map(|ends| &text[ends[0]..ends[1]])
        .filter(|piece| is_word.is_match(piece))
        .map(String::from)
        .collect()
}

/// In one language: how many texts each topic has, and how many of them hold each word.
#[derive(Default)]
struct Usage {
    texts: HashMap<usize, f64>,
    words: HashMap<String, BTreeMap<usize, f64>>,
}

#[derive(Default)]
pub struct Vocabulary<'a>(BTreeMap<&'a str, Usage>);

impl<'a> Vocabulary<'a> {
    pub fn add(&mut self, language: &'a str, topic: usize, text: &str) {
        let usage = self.0.entry(language).or_default();
        *usage.texts.entry(topic).or_default() += 1.0;
        words(text).into_iter().for_each(|word| *usage.words.entry(word).or_default().entry(topic).or_default() += 1.0);
    }

    /// A topic's words by language. Each is set against the same language's other topics, where its common words are too.
    pub fn distinctive(&self, topic: usize) -> BTreeMap<String, Vec<String>> {
        let of_language = |(language, usage): (&&str, &Usage)| {
            let inside = *usage.texts.get(&topic)?;
            let outside = usage.texts.values().sum::<f64>() - inside;
            let score = |(word, topics): (&'_ String, &BTreeMap<usize, f64>)| {
                let here = *topics.get(&topic).filter(|&&here| here > 1.0 || inside < 4.0)?;
                let elsewhere = topics.values().sum::<f64>() - here;
                let lift = ((here + 0.5) / (inside + 1.0)) / ((elsewhere + 0.5) / (outside + 2.0));
                (lift > 1.5 || outside == 0.0).then(|| (here * lift.ln_1p(), word.clone()))
            };
            let mut scored: Vec<_> = usage.words.iter().filter_map(score).collect();
            scored.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| (b.1.len(), &a.1).cmp(&(a.1.len(), &b.1))));
            let best: Vec<_> = scored.into_iter().take(WORDS).map(|(_, word)| word).collect();
            (!best.is_empty()).then(|| ((*language).to_owned(), best))
        };
        self.0.iter().filter_map(of_language).collect()
    }
}
