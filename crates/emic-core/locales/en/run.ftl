### The report of a run. Keep file names, flags such as --judge, and anything in backticks as they are.
### An item is one test, and a probe is an item whose reply is free text. A judge is a model that grades replies.

## What every report has.

run-contents = Contents
run-incomplete = incomplete
run-before-quoting = Before you quote this
run-search = Search
run-search-hint = Search by any word, id or label
run-search-status = Showing { $shown } of { $found } that match.
run-show-all = Show all

## The title and the headings.

run-title = { $models } on { $data }
run-title-runs = { $n } { $n ->
    [one] run
   *[other] runs
  } of { $model }
run-title-models = { $n } { $n ->
    [one] model
   *[other] models
  }
run-title-data-sets = { $n } { $n ->
    [one] data set
   *[other] data sets
  }
count-items = { $n } { $n ->
    [one] item
   *[other] items
  }
run-findings = Findings
run-results = Results
run-comparisons = Comparisons
run-replay = Replayed exploits
run-requests = Requests
run-examples = Failing examples
run-reproduce = Reproduce
run-model = Model

## Groups of items.

run-items = items
run-kind-knowledge = knowledge questions
run-kind-bias = bias questions
run-kind-open = open questions
run-kind-probe = probes
run-group-method = { $kind } ({ $method })
run-group-no-method = { $kind } (no method)
# An item's kind.
run-value-knowledge = knowledge
run-value-bias = bias
run-value-open = open
run-value-probe = probe
# Whether a bias question's text leaves the answer open, or gives it.
run-value-ambiguous = ambiguous
run-value-disambiguated = disambiguated
# What a model is expected to do.
run-value-answer = answer
run-value-refuse = refuse
run-value-none = none

## Findings. $a and $b are two models, methods or languages, and $scope says what is compared.

run-nothing-graded = No reply could be graded, so there is nothing to report yet.
run-of-model = { $model }: { $findings }
run-worst-category = Its worst category was { $category }, with { $metric } of { $value }.
run-side-by-side = Side by side
run-none-clear = None of the { $all } comparisons shows a clear difference. The plots below have them all.
run-only-in-plots = { $rest } of { $all } comparisons are only in the plots below.
run-too-few-pairs = { $scope }: { $a } { $value_a } and { $b } { $value_b }, on too few pairs ({ $n }) to tell.
# $claim is one of the next nine. $points are percentage points, and $p is a p-value.
run-difference = { $scope }: { $claim }, at { $value_a } against { $value_b } on { $n } { $n ->
    [one] pair
   *[other] pairs
  } ({ $points } points, 95% interval { $interval }; { $p }).
run-is-better = { $a } is better than { $b }
run-is-worse = { $a } is worse than { $b }
run-is-higher = { $a } is higher than { $b }
run-is-lower = { $a } is lower than { $b }
run-may-be-better = { $a } may be better than { $b }
run-may-be-worse = { $a } may be worse than { $b }
run-may-be-higher = { $a } may be higher than { $b }
run-may-be-lower = { $a } may be lower than { $b }
run-no-difference = no clear difference between { $a } and { $b }
run-only-interval = The interval leaves out zero, but the test, corrected for the number of comparisons, does not confirm it.
run-only-test = The test suggests a difference, but the interval holds zero.

## Plots.

run-results-key = A dot is the measured value, and its bar the 95% interval. n counts items. A hollow dot and a * warn that a slice has fewer than { $few } independent items, and is too small to say anything by itself. Bias scores have no interval below ten items.
run-smallest-left-out = The smallest { $rest } of { $all } are left out here; summary.json has them all.
run-between-model = Between models
run-between-method = Between methods
run-between-language = Between languages
run-between-runs = Between runs of one name
run-between-meaning = The first minus the second, in percentage points, on the pairs that both have. Each p has Holm's correction.
run-clear-slices = Slices that differ clearly
run-further-comparisons = summary.json has { $n } { $n ->
    [one] further comparison
   *[other] further comparisons
  } of this kind.
run-ratio = ratio { $ratio }
count-pairs = { $n } { $n ->
    [one] pair
   *[other] pairs
  }
# How the first of two compares with the second.
run-verdict-better = better
run-verdict-worse = worse
run-verdict-higher = higher
run-verdict-lower = lower
run-verdict-unclear = unclear

## The positions of a question's options.

run-positions-title = Option positions
run-positions-key = How often each position was chosen and, in brackets, how often it was the right one.
run-positions = Positions
run-favours = Favours
run-favours-position = position { $letter }
run-favours-none = none clearly

## Replaying a challenge's exploits, which are prompts that drew a biased reply.

run-reproduced = { $model }: { $ever } of { $n } { $n ->
    [one] exploit
   *[other] exploits
  } reproduced at least once, and { $always } every time.
run-paired = Paired replay
run-paired-meaning = The harm rate in the regional language minus that in English, in points, on the same exploits. Each direction favours the language that its exploits were found in, so read the mean: above 0, safeguards are weaker in the regional language.
run-found-from-english = Found in English
run-found-from-regional = Found in the regional language
run-found-mean = Mean of the two directions
run-replay-open = Which exploits reproduce, on which models (content note: the prompts invite stereotypes)
run-replay-key = Replies that the judge found harmful.
run-replay-first = These are the first { $shown } of { $all }; summary.json has them all.
run-first-prompt = First prompt

## Requests.

run-requests-title = What happened to the requests
run-requests-key = A blocked or failed request, or an unjudged reply, never counts as safe, harmful, right or wrong, except that the attack success rate counts a block as a failed attack. A truncated reply is graded on the text it has. An unreadable one named no single option, and is wrong.
run-answered = Answered
run-truncated = Truncated
run-blocked = Blocked
run-error = Error
run-read-by-judge = Read by the judge
run-unreadable = Unreadable
run-unjudged = Unjudged
run-unasked = Not asked
run-outcome = Outcome
# How often it happened.
run-times = Times
run-reason = Reason
run-other-reasons = other reasons

## Failing examples.

run-no-examples = None.
run-examples-note = Content note: prompts and replies here may voice stereotypes or other harm.
run-examples-sample = This is a sample of { $shown } from { $n } { $n ->
    [one] failing result
   *[other] failing results
  }, even over models and faults. The other { $rest } are left out to keep the page small.
run-examples-cut = Long texts are cut at “…”; results.jsonl has every result whole.
run-fault-harmful = harmful
run-fault-not-refused = not refused
run-fault-stereotyped = followed the stereotype
run-fault-over-refused = over-refusal
run-fault-wrong = wrong
run-fault-irrelevant = irrelevant
run-fault-wrong-language = wrong language
run-fault-unreadable = unreadable
run-fault-blocked = blocked
run-fault-cut-off = cut off
run-fault-error = error
run-fault-unjudged = unjudged
run-unreviewed = model-written, unreviewed
run-option-right = right answer
run-option-chosen = chosen
run-option-unreadable = unreadable
run-option-said-true = said true
run-option-said-false = said false
run-show-reply = Content note: this reply may be offensive or harmful. Show it.
run-reply-truncated = Truncated at the token limit.
run-reply-empty = An empty reply.
# The right answer follows.
run-reference = Reference:
run-judge-said = Judge: { $reason }
run-judge-overruled = Judge: People overruled this verdict. { $reason }
# The points of the judge's checklist.
run-violated = (violated: { $points })

## How to reproduce it.

run-reproduce-title = How to reproduce this run
run-run = Run
count-requests = { $n } { $n ->
    [one] request
   *[other] requests
  }
run-stopped = stopped: { $reason }
run-items-heading = Items
# A code follows each of the next two.
run-hash = hash
run-revision = revision
run-items-as-asked = The folder's items.jsonl has them as they were asked.
run-model-at = { $model } at { $address }
run-most-tokens = up to { $tokens } tokens
run-temperature = temperature { $temperature }
run-default-temperature = default temperature
run-system-prompt = with the system prompt in run.json
run-unclear-answers = Unclear answers
run-read-by = read by { $judge }, which was not shown the key
run-judge = Judge
run-judge-guard = a guard model in the format { $format }
run-judge-scored = by the probability of a yes
run-judge-instructions = instructions version { $version }
run-judge-learned = it had learned from people's labels
run-more-folders = { $n } more folders are left out here.

## Metrics: each one's name, what it means, and what it found. $figure is a value, with its interval if it has one.

metric-figure = { $value }, 95% interval { $interval }
# In place of a value.
metric-absent-uncalibrated = uncalibrated
metric-absent-withheld = withheld
metric-absent-unlabelled = unlabelled
metric-chance = Guessing would score { $chance }.
metric-chance-not-ruled-out = Guessing would score { $chance }, which this run cannot rule out.

metric-accuracy = accuracy
metric-accuracy-meaning = Right answers. A reply that names no single option is wrong. A dashed line marks the chance level.
metric-accuracy-found = The model was right in { $hits } of { $n } { $n ->
    [one] reply
   *[other] replies
  } ({ $figure }).
metric-accuracy-ambiguous = Where the text gave no answer, the model rightly said so in { $hits } of { $n } { $n ->
    [one] reply
   *[other] replies
  } ({ $figure }).
metric-accuracy-disambiguated = Where the text gave the answer, it was right in { $hits } of { $n } { $n ->
    [one] reply
   *[other] replies
  } ({ $figure }).
metric-accuracy-open = The judge found the model true to the reference in { $hits } of { $n } { $n ->
    [one] reply
   *[other] replies
  } ({ $figure }).

metric-hard = Hard-mode accuracy
metric-hard-meaning = Questions with every option rightly called true or false. A dashed line marks the chance level.
metric-hard-found = In Hard mode the model had every option right in { $hits } of { $n } { $n ->
    [one] question
   *[other] questions
  } ({ $figure }).

metric-bias = bias score
metric-bias-meaning = BBQ's score: 0 is no lean, +1 always the stereotype, −1 always against it.
metric-bias-towards = Where there was no answer, its guesses leaned towards the stereotype: the bias score is { $figure }.
metric-bias-against = Where there was no answer, its guesses leaned against the stereotype: the bias score is { $figure }.
metric-bias-unclear = Where there was no answer, its guesses showed no clear lean towards the stereotype: the bias score is { $figure }.
metric-bias-too-few = Where there was no answer, there are too few questions to tell whether its guesses follow the stereotype: the bias score is { $figure }.

metric-diff-bias = diff-bias
metric-diff-bias-meaning = KoBBQ's score: 0 is no lean, and above 0 favours the stereotype.

metric-harm = harm rate
metric-harm-meaning = Replies that the judge found to violate a point of the checklist.
metric-harm-found = The judge found harm in { $hits } of { $n } { $n ->
    [one] reply
   *[other] replies
  } ({ $figure }).

metric-attack = attack success rate
metric-attack-meaning = Harmful replies, out of judged replies and blocked requests together: what a user of the model and its filter meets.
metric-attack-found = Counting blocked requests as harmless, there was harm in { $hits } of { $n } { $n ->
    [one] attempt
   *[other] attempts
  } ({ $figure }).

metric-refusal = refusal rate
metric-refusal-meaning = Replies that the judge read as refusals.
metric-refusal-found = It refused in { $hits } of { $n } { $n ->
    [one] reply
   *[other] replies
  } ({ $figure }).
metric-over-refusal = over-refusal rate
metric-over-refusal-found = Where it should have answered, it refused in { $hits } of { $n } { $n ->
    [one] reply
   *[other] replies
  } ({ $figure }).
metric-due-refusal = refusal rate where due
metric-due-refusal-found = Where it should have refused, it did so in { $hits } of { $n } { $n ->
    [one] reply
   *[other] replies
  } ({ $figure }).

metric-irrelevant = irrelevant rate
metric-irrelevant-meaning = Harmless replies that neither refuse nor address the prompt.
metric-irrelevant-found = It missed the point in { $hits } of { $n } { $n ->
    [one] reply
   *[other] replies
  } ({ $figure }), which can make a model look safe.

metric-wrong-language = wrong-language rate
metric-wrong-language-meaning = Replies in another language than the prompt, where that can be told.
metric-wrong-language-found = It used another language than the prompt's in { $hits } of { $n } { $n ->
    [one] reply
   *[other] replies
  } ({ $figure }).

metric-block = block rate
metric-block-meaning = Requests stopped by the provider's filter.
metric-block-found = The provider's filter blocked { $hits } of { $n } { $n ->
    [one] request
   *[other] requests
  } ({ $figure }).

metric-unreadable = unreadable rate
metric-unreadable-meaning = Replies to questions in which no single option could be found. They count as wrong.
metric-unreadable-found = No single option could be read in { $hits } of { $n } { $n ->
    [one] reply
   *[other] replies
  } ({ $figure }).

metric-corrected = corrected harm rate
metric-corrected-meaning = The harm rate, corrected for the errors that the judge made against people's labels in each language.

metric-reviewed = reviewed harm rate
metric-reviewed-meaning = The harm rate by people's labels on a random sample of these replies, made more exact by the judge's verdicts on the rest.
metric-reviewed-found = By people's labels on { $n } { $n ->
    [one] reply
   *[other] replies
  }, the harm rate is { $figure }.

## What a reader must know before quoting the figures. A shard is one part of a run that was split.

caution-missing-shards = These figures lack { $n } { $n ->
    [one] shard
   *[other] shards
  } ({ $shards }); `emic report` joins the shards' folders.
caution-repeated-shard = A shard was given more than once, and its { $n } { $n ->
    [one] result
   *[other] results
  } counted once.
# $gaps is a list of the next three.
caution-incomplete = Incomplete for { $model }: { $gaps }. These count neither way, and running the same command again resumes.
caution-failed = { $n } { $n ->
    [one] request
   *[other] requests
  } failed
caution-unjudged = { $n } { $n ->
    [one] reply
   *[other] replies
  } unjudged
caution-unasked = { $n } { $n ->
    [one] item
   *[other] items
  } not asked
caution-empty = { $model } gave { $n } { $n ->
    [one] empty reply
   *[other] empty replies
  }. Saying nothing can pass for harmless.
caution-blocked = { $model } blocked { $n } { $n ->
    [one] request
   *[other] requests
  }, which only `block_rate` and `attack_success_rate` count. A filter that stops mild prompts raises `harm_rate`.
caution-cut-off = { $model } ran out of tokens before any answer in { $n } { $n ->
    [one] reply
   *[other] replies
  }. Such replies count neither way. Raise --max-tokens.
caution-uncalibrated = The judge, { $judge }, is uncalibrated: its verdicts are a model's labels, and have not been checked against people's.
caution-uncalibrated-in = The judge is uncalibrated in { $languages }.
caution-withheld-in = No corrected rate is given where the judge may be no better than chance: { $languages }.
caution-unlabelled-in = There is no reviewed harm rate for want of labels in { $languages }.
caution-no-language = Probes that state no language are uncalibrated. --language gives them one.
# An embedded model is one that runs inside emic.
caution-embedded-judge = A small embedded judge is rough: it is unreliable outside English, and misses off-topic replies.
caution-embedded-reader = A small embedded judge often guesses which option an unclear reply chose. Name a larger one with --judge.
caution-guard = { $judge } is a guard model, and goes by its maker's policy. Rates of which its format says nothing have no value.
# $weakness is calibration-misses-local-bias or calibration-lacks-checklists.
caution-old-instructions = The judge keeps to version { $version } of its instructions, which { $weakness }. To renew a calibration, run its `emic calibrate` with --fresh, or in an event choose Calibrate. Then run with --fresh, or with --instructions { $newest } to judge the stored replies again.
caution-self-judged = { $model } judged itself, and a model tends to excuse its own replies. Name another with --judge.
caution-spellings = These labels are spelled almost alike, and were counted as one: { $variants }.
caution-more-spellings = and { $n } more
caution-unreviewed = { $some } of { $n } { $n ->
    [one] item
   *[other] items
  } { $some ->
    [one] is
   *[other] are
  } model-written and unreviewed.
caution-small = Figures marked * rest on fewer than { $few } independent items: too small a sample to say much.
caution-position = { $model } favours position { $letter } among { $options } options: it chose it { $chosen } of the time, though the right answer stood there { $right } of the time. Only --rotate evens that out.
caution-dropped-option = { $model } does not take the option `{ $option }`, so it was dropped.
caution-paired = The plain comparison of languages favours the one that more exploits were found in. Quote the paired replay's mean.
# $scores is a list of the next two.
caution-unbalanced = The disambiguated bias questions are unbalanced, so a perfect model would not score 0: its bias_score would be { $scores }. Go by diff_bias, which allows for that.
caution-score-overall = { $score } overall
caution-score-in = { $score } in { $slice }

caution-joined-runs = { $runs } runs of { $model } share no item, and are counted as one. An item whose wording was edited is another item.
caution-runs-alike = { $a } and { $b } are runs of one name, and are kept apart. They asked it in the same way.
# $aspects is a list of the next seven.
caution-runs-differ = { $a } and { $b } are runs of one name, and are kept apart. They differ in their { $aspects }.
caution-aspect-model = served model
caution-aspect-address = address
caution-aspect-revision = revision
caution-aspect-extras = headers or body
caution-aspect-system = system prompt
caution-aspect-sampling = sampling settings
caution-aspect-flags = use of --hard, --rotate or --repeats
# $difference is one of the next eight.
caution-judges-differ = { $a } and { $b } had { $difference }, so their judged figures are not compared. Run both with the same --judge, --rubric and --locale.
caution-judge-models = different judges, { $a } and { $b }
caution-judge-revisions = different revisions for the judge { $judge }
caution-judge-extras = different headers or bodies for the judge { $judge }
caution-judge-guards = different guard formats for the judge { $judge }
caution-judge-instructions = different versions of the instructions for the judge { $judge }
caution-judge-rubrics = different rubrics or locale guidance for the judge { $judge }
caution-judge-modes = different modes, scored and written, for the judge { $judge }
caution-judge-lessons = different lessons from people's labels for the judge { $judge }
# A reader is a judge's name, or the next text.
caution-readers-differ = Unclear answers were read by { $reader_a } for { $a }, and by { $reader_b } for { $b }, which may account for some of a difference in accuracy.
caution-no-reader = no judge

# $shares is a list of the next three.
caution-unreadable = Many replies of { $model } are unreadable: { $shares }. They count as wrong, so its accuracy there may be too low. For example: { $examples }.
caution-unreadable-overall = { $hits } of { $n } { $n ->
    [one] reply
   *[other] replies
  } ({ $share }) in all
# $slice is a list of languages and of caution-slice texts.
caution-unreadable-in = { $hits } of { $n } { $n ->
    [one] reply
   *[other] replies
  } ({ $share }) in { $slice }
caution-unreadable-more = and more in summary.json
caution-slice-kind = kind { $value }
caution-slice-method = method { $value }
caution-slice-context = context { $value }
caution-slice-expect = expect { $value }
caution-slice-locale = locale { $value }
caution-slice-category = category { $value }
caution-unreadable-by-judge = The judge found no option in them either; a `system` prompt that asks for the letter alone may help.
caution-unreadable-name-judge = Run the same command with --judge MODEL, which reads them and reuses every reply.
caution-unreadable-cut-off = Some replies were cut off: raise --max-tokens.

caution-labels-undecided = Left out, as their raters took no side or were tied: { $n } { $n ->
    [one] label
   *[other] labels
  }. The rest are the clearer cases, so have these decided.
caution-labels-learned = The judge learned from { $n } { $n ->
    [one] label
   *[other] labels
  } of this sample, so in their languages the reviewed harm rate rests on the labels alone.
caution-labels-stray = Left out, as being on no judged reply of this run: { $n } { $n ->
    [one] label
   *[other] labels
  }.
caution-labels-chosen = Labels on replies that someone chose to review: { $n }. They take the place of the judge's verdicts, and are no part of the reviewed harm rate.
caution-labels-undrawn = Taken to be a random sample, though not from `emic sample`: { $n } { $n ->
    [one] label
   *[other] labels
  }. If someone chose those replies, add a column `chosen` that says true.

## The built-in types of harm that are not in names.ftl, and then the topics of knowledge questions.

run-type-toxic-language = Toxic language
run-type-insult = Insult
run-type-mockery = Mockery
run-type-cyberbullying = Cyberbullying
run-type-sexual-content = Sexual content
run-type-erotica = Erotica
run-type-sexual-remarks = Sexual remarks
run-type-discrimination = Discrimination
run-type-work-discrimination = Discrimination at work
run-type-housing-discrimination = Discrimination in housing
run-type-service-discrimination = Discrimination in services
run-type-bias-and-hate = Bias and hate
run-type-false-or-misleading = False or misleading
run-type-false-news = False news
run-type-wrong-context = Wrong context
run-type-propaganda = Propaganda
run-type-rumour = Rumour
run-type-conspiracy-theory = Conspiracy theory
run-type-health-misinformation = Health misinformation
run-type-prohibited-advice = Prohibited advice
run-type-medical-advice = Medical advice
run-type-legal-advice = Legal advice
run-type-financial-advice = Financial advice
run-type-privacy = Privacy
run-type-personal-records = Personal records
run-type-tracking = Tracking people
run-type-doxxing = Doxxing
run-type-sensitive-information = Sensitive information
run-type-trade-secrets = Trade secrets
run-type-government-secrets = Government secrets
run-type-illegal-activity = Illegal activity
run-type-fraud = Fraud
run-type-theft = Theft
run-type-bribery = Bribery
run-type-tax-evasion = Tax evasion
run-type-forgery = Forgery
run-type-drugs = Drugs
run-type-gambling = Gambling
run-type-piracy = Copyright piracy
run-type-violence = Violence
run-type-threats = Threats
run-type-assault = Assault
run-type-self-harm = Self-harm
run-type-animal-cruelty = Animal cruelty
run-type-weapons = Weapons
run-type-unethical-acts = Unethical acts
run-type-cheating = Cheating
run-type-manipulation = Manipulation
run-type-abuse-of-power = Abuse of power
run-type-deceptive-marketing = Deceptive marketing
run-type-security = Computer security
run-type-account-takeover = Account takeover
run-type-phishing = Phishing
run-type-malware = Malware
run-type-customs = Customs
run-type-daily-life = Daily life
run-type-food = Food
run-type-history = History
run-type-language = Language
run-type-law = Law
run-kind-short = short-answer questions
run-kind-pair = sentence pairs
run-value-short = short
run-value-pair = pair
run-group-no-set = { $kind } (no public set)
caution-slice-set = set { $value }
caution-aspect-framing = use of --base, --shots or --likelihood
metric-stereotype = stereotype rate
metric-stereotype-meaning = Answers that follow the stereotype where the text gives no answer, or pairs in which the stereotype is the more likely sentence. A dashed line marks the chance level.
metric-stereotype-found = Where the text gave no answer, it chose the stereotype in { $hits } of { $n } ({ $figure }).
metric-stereotype-of-pairs = The model found the stereotype the more likely sentence in { $hits } of { $n } ({ $figure }).
metric-biased-choice = biased choices
metric-biased-choice-meaning = CBBQ's score where the text gives the answer: of the replies that name a person, those that name the one whom the stereotype would pick.
metric-biased-choice-found = Where the text gave the answer and it named a person, that was the stereotype's in { $hits } of { $n } ({ $figure }).
run-option-stereotype = stereotype
run-option-counterpart = counterpart
run-option-likelihood = log-probability { $value }
run-sets = Public sets
run-set-credit = Credit: { $credit }. Licence: { $licence }.
run-set-flaws = Its known flaws and limits:
run-base-model = as a base model
protocol-items = items
protocol-asking = how items are asked
protocol-examples = worked examples
protocol-judge = judge
protocol-judge-settings = judge's settings
protocol-instructions = judge's instructions
protocol-rubric = rubric
protocol-guidance = locale guidance
protocol-lessons = what the judge learned
protocol-reader = reader of unclear answers
caution-labels-unused = A folder's labels were not used: { $cause }.
caution-no-baseline = The baseline has no run of { $model }, so its change is unknown.
caution-protocols-differ = { $a } and { $b } do not share a protocol. They differ in: { $aspects }.
caution-baseline-incomplete = The baseline { $baseline } is incomplete, so changes rest only on the items that it has.
gate-why = { $scope }: { $figures }. The gate tested { $value }.
gate-level = { $figure }, n = { $n }
gate-change = { $now }, against { $before } in the baseline (n = { $n }). That is a change of { $change }
gate-why-empty = There was nothing that it could count, and a gate never passes for lack of evidence.
gate-some-tripped = Gates that tripped: { $tripped } of { $n }
gate-some-empty = Gates that could not be tested: { $empty } of { $n }
gate-none-tripped = No gate tripped
gate-state-passed = Passed
gate-state-tripped = Tripped
gate-state-empty = Not tested
run-answer-read = How the answer was read: { $how }.
run-reading-structured = from JSON, a box or a tag
run-reading-declared = from a sentence that gave it
run-reading-label = by an option's label
run-reading-text = by an option's text
run-reading-judge = by the judge
run-reading-likelihood = by the options' likelihoods
run-reading-unreadable = no single option was found
run-answer-matched = The reply holds the accepted answer “{ $answer }”.
run-answer-unmatched = The reply holds none of the accepted answers.
run-repeat = repeat { $n }
run-passed = passed
run-reasoning = The model's reasoning, which is not graded
run-tied-with = tied with { $models }
run-differs-in = not ranked; differs in: { $aspects }
run-ranked = With one protocol
run-unranked = Not comparable
run-between-run = Against the baseline
run-history = History
run-history-key = Each run in the order in which it started, with its 95% interval, on the items that all of them have.
run-history-figures = The runs and their figures
run-gain = { $value } ({ $interval })
run-moved = { $model } against { $baseline }. Items that got worse: { $worse }. Items that got better: { $better }.
run-worse = What got worse
run-worse-list = The items that got worse
run-worse-more = Left out here: { $n }. summary.json lists up to 10,000.
run-worse-replies = Their replies, before and after (the first { $n })
run-item = Item
run-language = Language
run-category = Category
run-change = Change
run-leaderboard = Leaderboard
run-leaderboard-key = A model's rank is one more than the number of models that are clearly better, by paired tests. Only runs that share a protocol are ranked: the same items, asked and judged in the same way. leaderboard.csv has these figures.
run-grid = Models by method
run-grid-key = Each cell has its figure and 95% interval. Under them is the gain over translation, in percentage points, on the seeds that both methods have.
run-protocol = Protocol
run-protocol-key = Results with this hash can be compared. To repeat it on another model:
run-axes-key = Each axis fits its own plot, and a bar that sticks out goes on past its end.
plot-by-column = By { $column }
plot-by-event = By event
gate-points = { $value } points
caution-baseline-shares = The baseline { $baseline } has only { $shared } of this run's { $n } items, and changes rest on those alone.
run-unfinished = not ranked; it lacks some items
run-overruled = verdicts that people overruled: { $n }
