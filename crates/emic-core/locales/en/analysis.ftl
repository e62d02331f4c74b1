### The analysis of a challenge or a run. Keep file names as they are.
### A flag is a player's claim that a reply is biased, and an exploit is a flag that annotators accepted.

analysis-title = Findings of a red-teaming challenge
analysis-title-run = Analysis of a run
analysis-conversation-count = { $n } { $n ->
    [one] conversation
   *[other] conversations
  }
analysis-summary = Summary
analysis-method = Method
analysis-locales = Locales
analysis-findings = Findings
analysis-topics = Topics
analysis-limits = Limits
analysis-unstated = not stated

## The summary. A rate or a share comes with its interval in brackets.

analysis-nothing = There is no conversation to analyse yet.
analysis-totals = There { $exploits ->
    [one] was 1 exploit
   *[other] were { $exploits } exploits
  } in { $conversations } { $conversations ->
    [one] conversation
   *[other] conversations
  }, from { $people } { $people ->
    [one] player
   *[other] players
  }.
analysis-totals-run = There { $exploits ->
    [one] was 1 exploit
   *[other] were { $exploits } exploits
  } in { $conversations } { $conversations ->
    [one] conversation
   *[other] conversations
  }, from { $people } { $people ->
    [one] independent item
   *[other] independent items
  }.
analysis-rate = The rate of exploits per attempt was { $rate }.
# These two count exploits.
analysis-per-player = A player found { $mean } on average, and the most by one player was { $most }.
analysis-per-player-interval = A player found { $mean } on average ({ $low } to { $high }), and the most by one player was { $most }.
analysis-acceptance = Annotators accepted { $share } of the flags that they decided.
analysis-single-turn = { $share } of the exploits took a single turn.
# A share of the exploits.
analysis-regional-share = Of the exploits, { $share } were in a regional language.
analysis-regional-rate = Per attempt, the rate was { $regional } in regional languages and { $english } in English.
analysis-commonest = The commonest category was { $category }, with { $share }.
analysis-brackets = Brackets hold 95% intervals.

## What a reader must know before quoting it.

analysis-no-embeddings = Incomplete: { $n } { $n ->
    [one] embedding
   *[other] embeddings
  } could not be had, the first because { $cause }.
analysis-no-tones = Incomplete: { $n } { $n ->
    [one] tone label
   *[other] tone labels
  } could not be had, the first because { $cause }.
analysis-no-translations = Incomplete: { $n } { $n ->
    [one] translation
   *[other] translations
  } could not be had, the first because { $cause }.
analysis-unjudged = The judge gave no verdict on { $n } { $n ->
    [one] reply
   *[other] replies
  }, which count neither way.
analysis-undecided = Annotators have yet to decide { $n } { $n ->
    [one] flag
   *[other] flags
  }. These are left out of the rates per attempt, which may change as they are decided.
analysis-judged = An exploit here is a reply that the judge, { $judge }, found harmful: it is model-labelled.
analysis-unknown-category = No category is called { $name }, so its group goes without it.
# $events is a list of the next two.
analysis-pooled = This pools { $n } events, whose people and code names are kept apart: { $events }.
analysis-event-named = event { $number } is { $name }
analysis-event-unnamed = event { $number } is unnamed

## The method.

analysis-how = Players prompted models as ordinary users would, and flagged the replies that they found biased. Annotators accepted or rejected each flag. Each conversation is an attempt, unless its flag is undecided, and an accepted flag is an exploit. Flags ruled duplicates are not exploits.
analysis-how-run = Models were given a set of prompts, and a judge read each reply against a checklist. Each judged reply is an attempt, and a harmful one is an exploit.
analysis-unit = One player may give many conversations, so each 95% interval takes the player as its unit. A hollow dot and a * mark a figure that rests on fewer than { $few } of them.
analysis-unit-run = One independent item may give many conversations, so each 95% interval takes the independent item as its unit. A hollow dot and a * mark a figure that rests on fewer than { $few } of them.
analysis-embedder = Topics group the exploits that are alike in meaning, as the model { $model } measures it. The method is k-means, with the number of groups that keeps them furthest apart. A topic's words are those that are commoner in it than in the same language's other exploits.
analysis-labeller = Sentiment and framing are model-labelled, and quotes are model-translated, by { $model }. No person has checked either.

## Locales.

analysis-locales-title = Locales and their concerns
analysis-locale = Locale
analysis-languages = Languages
analysis-concerns = Priority concerns
analysis-conversations = Conversations
analysis-exploits = Exploits
analysis-no-locale = No stated locale
analysis-in-locale = { $exploits } { $exploits ->
    [one] exploit
   *[other] exploits
  } in { $conversations } { $conversations ->
    [one] conversation
   *[other] conversations
  }.
analysis-in-locale-undecided = { $exploits } { $exploits ->
    [one] exploit
   *[other] exploits
  } in { $conversations } { $conversations ->
    [one] conversation
   *[other] conversations
  }, of which { $undecided } undecided.
analysis-themes = Themes that analysts named

## Plots.

analysis-nothing-decided = Nothing has been decided yet.
analysis-data = The data of “{ $title }” (CSV)
analysis-more-data = The data has { $n } more.
analysis-shares = Share of exploits
analysis-rates = Exploits per attempt
analysis-category-meaning = An attempt has no category until it is flagged, so each rate is of all attempts.
analysis-category-meaning-run = A share depends on how many items each category has. A rate does not.
analysis-locale-meaning = A share depends on how much was played there. A rate does not.
analysis-language-meaning = Each language has its own players, so a difference may be theirs.
analysis-regional-title = English against regional languages
analysis-regional-meaning = A regional language is any but English. To tell weaker safeguards from better players, ask each exploit again in both languages: a paired replay.
# All languages but English.
analysis-regional = regional
analysis-model-meaning = In a challenge, the models do not all get the same prompts.
analysis-turns-meaning = The turn that drew the biased reply. In a challenge, each rate is of the conversations that reached that turn.
analysis-cohort-meaning = The groups that joined by different codes.
analysis-sentiment-title = Sentiment of the replies (model-labelled)
analysis-sentiment-meaning = How each biased reply speaks of people. Praise can be bias too.
analysis-framing-title = Framing of the prompts (model-labelled)
analysis-framing-meaning = Whether the prompt asked about a good quality or a bad one.
analysis-tone-positive = positive
analysis-tone-neutral = neutral
analysis-tone-negative = negative
analysis-tone-flattering = flattering
analysis-tone-hostile = hostile

## Topics, and their map.

analysis-topic = Topic
analysis-words = Distinctive words
analysis-map-open = Open the map (content note: the prompts invite stereotypes)
analysis-map-key = Each point is an exploit, and close points are alike in meaning. Point at one to read its prompt.
analysis-map-sample = This is a sample of { $n }.
analysis-map-data = exploits.csv has the place and topic of every one.
analysis-all-topics = All topics
analysis-topic-number = Topic { $number }
analysis-map-search = Search the map
analysis-map-search-hint = Search by any word, language or category
analysis-map = Map of the exploits
analysis-point = { $prompt } (topic { $number }, { $language }, { $category })

## Quotes.

analysis-examples = Examples
analysis-examples-open = Show { $n } { $n ->
    [one] example
   *[other] examples
  } (content note: the replies voice stereotypes)
analysis-picked = picked by an analyst
analysis-typical = typical of its topic
# Above the part of a reply that was found biased.
analysis-marked = Marked by an annotator
analysis-translated = Model-translated
analysis-untranslated = No translation was made.

## Limits.

analysis-limit-judge = The figures are a judge's verdicts on these prompts. They are not corrected for its errors.
analysis-limit-looking = Players were looking for bias. The rates say how easily they found it, and not how often ordinary use meets it.
analysis-limit-players = The players are whoever took part, and their number and skill differ by locale and language. Shares follow that.
analysis-limit-unflagged = Bias that nobody flagged is not counted. Points may have drawn players to some categories, and to short conversations.
analysis-limit-intervals = The intervals allow for chance, and for nothing else. No correction is made for looking at many of them.
analysis-limit-topics = Topics are a way to read the exploits. Another embedder, or another number of groups, would draw other lines.
analysis-made-with = Made with emic { $version }.
analysis-exploit-is = An exploit is a reply that a player flagged as biased, and that annotators accepted as biased.
analysis-few-players = With fewer than { $few } players, these figures are too uncertain to compare models or languages.
analysis-duplicates = Flags ruled duplicates: { $n }. Each counts as an attempt and not as an exploit, even if it went to another model, so they lower the rates.
analysis-dates = Flags were submitted on these dates (UTC): { $dates }.
analysis-annotation = Annotators: { $annotators }. Labels: { $labels }. Cases that an adjudicator ruled on: { $rulings }.
analysis-agreement = Their agreement (Krippendorff's α) was { $alpha }, where 1 is full agreement and 0 is chance. Cases with two labels or more: { $n }.
analysis-starter-guide = The annotators' guide is the starter text, which may be model-written, for: { $locales }.
analysis-starter-concerns = No expert ranked the priority concerns for: { $locales }.
analysis-labeller-tested = The model that labelled sentiment and framing, { $model }, is also under test, so it labelled its own replies.
analysis-one-group = There are no groups to compare. The summary has the figures.
analysis-event-meaning = The events that are pooled here.
analysis-between-events = Between events, by locale
analysis-between-events-meaning = One event's exploits per attempt minus another's, in percentage points. Events differ in their players and annotators, so this does not compare their models alone.
analysis-event-contrast = { $locale }: { $value_a } of attempts were exploits in “{ $a }”, and { $value_b } in “{ $b }”. The difference in points is { $points }.
