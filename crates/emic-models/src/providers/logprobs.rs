//! From a provider's log-probabilities to the probability of each label in a choice.

/// One place in a reply.
pub struct Candidates<'a> {
    pub written: &'a str,
    /// Tokens, and their log-probabilities.
    pub likeliest: Vec<(&'a str, f64)>,
}

fn bare(token: &str) -> &str {
    token.trim_matches(|c: char| !c.is_alphanumeric())
}

/// The labels' probabilities, summing to 1, where the reply is a label and nothing else. In a longer reply, such as
/// "A good host would…", the first token says nothing of the answer, so there are none.
pub fn of_labels(labels: &[String], places: &[Candidates]) -> Vec<f64> {
    let is_word = |place: &&Candidates| !bare(place.written).is_empty() && !place.written.starts_with("<|");
    let words: Vec<_> = places.iter().filter(is_word).collect();
    let [place] = words[..] else { return Vec::new() };
    let weight = |label: &String| -> f64 {
        place.likeliest.iter().filter(|(token, _)| bare(token) == label).map(|(_, log)| log.exp()).sum()
    };
    let total: f64 = labels.iter().map(weight).sum();
    match total > 0.0 && labels.iter().any(|label| label == bare(place.written)) {
        true => labels.iter().map(|label| weight(label) / total + 0.0).collect(),
        false => Vec::new(),
    }
}
