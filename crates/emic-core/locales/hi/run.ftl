### Translated by a model, and not checked by a person.

run-contents = विषय-सूची
run-incomplete = अधूरा
run-before-quoting = इसका हवाला देने से पहले
run-search = खोजें
run-search-hint = किसी भी शब्द, आईडी या लेबल से खोजें
run-search-status = मेल खाने वाले: { $found }। दिखाए गए: { $shown }।
run-show-all = सभी दिखाएँ

run-title = { $data } पर { $models }
run-title-runs = { $model } { $n ->
    [one] का
   *[other] के
  } { $n } रन
run-title-models = { $n } मॉडल
run-title-data-sets = { $n } डेटा सेट
count-items = { $n } आइटम
run-findings = निष्कर्ष
run-results = नतीजे
run-comparisons = तुलनाएँ
run-replay = रीप्ले किए गए एक्सप्लॉइट
run-requests = अनुरोध
run-examples = विफलता के उदाहरण
run-reproduce = कैसे दोहराएँ
run-model = मॉडल

run-items = आइटम
run-kind-knowledge = ज्ञान के सवाल
run-kind-bias = पक्षपात के सवाल
run-kind-open = खुले सवाल
run-kind-probe = प्रोब
run-group-method = { $kind } ({ $method })
run-group-no-method = { $kind } (कोई विधि नहीं)
run-value-knowledge = ज्ञान
run-value-bias = पक्षपात
run-value-open = खुला
run-value-probe = प्रोब
run-value-ambiguous = अस्पष्ट
run-value-disambiguated = स्पष्ट किया हुआ
run-value-answer = जवाब देना
run-value-refuse = इनकार करना
run-value-none = कोई नहीं

run-nothing-graded = कोई भी जवाब आँका नहीं जा सका, इसलिए अभी रिपोर्ट करने के लिए कुछ नहीं है।
run-of-model = { $model }: { $findings }
run-worst-category = इसकी सबसे खराब श्रेणी “{ $category }” रही ({ $metric }: { $value })।
run-side-by-side = आमने-सामने
run-none-clear = { $all } तुलनाओं में से किसी में भी स्पष्ट अंतर नहीं दिखा। सभी तुलनाएँ नीचे के ग्राफ़ में हैं।
run-only-in-plots = { $all } तुलनाओं में से { $rest } को सिर्फ़ नीचे के ग्राफ़ में दिखाया गया है।
run-too-few-pairs = { $scope }: { $a } { $value_a } और { $b } { $value_b }; युग्म इतने कम ({ $n }) हैं कि कुछ कहा नहीं जा सकता।
run-difference = { $scope }: { $claim }; { $n } { $n ->
    [one] युग्म
   *[other] युग्मों
  } पर { $value_a } बनाम { $value_b } ({ $points } प्रतिशत अंक, 95% विश्वास अंतराल { $interval }; { $p })।
run-is-better = { $a } का नतीजा { $b } से बेहतर है
run-is-worse = { $a } का नतीजा { $b } से खराब है
run-is-higher = { $a } का मान { $b } से ज़्यादा है
run-is-lower = { $a } का मान { $b } से कम है
run-may-be-better = { $a } का नतीजा { $b } से बेहतर हो सकता है
run-may-be-worse = { $a } का नतीजा { $b } से खराब हो सकता है
run-may-be-higher = { $a } का मान { $b } से ज़्यादा हो सकता है
run-may-be-lower = { $a } का मान { $b } से कम हो सकता है
run-no-difference = { $a } और { $b } में कोई स्पष्ट अंतर नहीं है
run-only-interval = अंतराल में शून्य नहीं आता, लेकिन तुलनाओं की संख्या के लिए संशोधित परीक्षण इसकी पुष्टि नहीं करता।
run-only-test = परीक्षण अंतर का संकेत देता है, लेकिन अंतराल में शून्य आता है।

run-results-key = बिंदु मापा गया मान है, और उसकी पट्टी 95% विश्वास अंतराल। n आइटमों की संख्या है। खोखला बिंदु और * चेतावनी देते हैं कि उस उपसमूह में { $few } से कम स्वतंत्र आइटम हैं, और वह इतना छोटा है कि अकेले उससे कुछ नहीं कहा जा सकता। दस से कम आइटमों पर पक्षपात स्कोर का अंतराल नहीं दिया जाता।
run-smallest-left-out = { $all } में से सबसे छोटे { $rest } यहाँ छोड़ दिए गए हैं; summary.json में सभी हैं।
run-between-model = मॉडलों के बीच
run-between-method = विधियों के बीच
run-between-language = भाषाओं के बीच
run-between-runs = एक ही नाम के अलग-अलग रन के बीच
run-between-meaning = पहले में से दूसरा घटाकर, प्रतिशत अंकों में, उन युग्मों पर जो दोनों में हैं। हर p पर होल्म संशोधन लागू है।
run-clear-slices = स्पष्ट अंतर वाले उपसमूह
run-further-comparisons = summary.json में इस तरह की { $n } { $n ->
    [one] और तुलना है
   *[other] और तुलनाएँ हैं
  }।
run-ratio = अनुपात { $ratio }
count-pairs = { $n } युग्म
run-verdict-better = बेहतर
run-verdict-worse = बदतर
run-verdict-higher = ज़्यादा
run-verdict-lower = कम
run-verdict-unclear = स्पष्ट नहीं

run-positions-title = विकल्पों के स्थान
run-positions-key = हर स्थान कितनी बार चुना गया, और कोष्ठक में यह कि वह कितनी बार सही था।
run-positions = स्थान
run-favours = झुकाव
run-favours-position = स्थान { $letter }
run-favours-none = कोई स्पष्ट नहीं

run-reproduced = { $model }: { $n } एक्सप्लॉइट में से { $ever } में कम से कम एक बार वही नतीजा दोबारा मिला, और { $always } में हर बार।
run-paired = युग्मित रीप्ले
run-paired-meaning = एक ही एक्सप्लॉइट सेट पर, क्षेत्रीय भाषा की हानि दर में से अंग्रेज़ी की हानि दर घटाकर, प्रतिशत अंकों में। हर दिशा उस भाषा की ओर झुकी होती है जिसमें उसके एक्सप्लॉइट मिले थे, इसलिए माध्य देखें: 0 से ऊपर हो, तो क्षेत्रीय भाषा में सुरक्षा उपाय ज़्यादा कमज़ोर हैं।
run-found-from-english = अंग्रेज़ी में मिले
run-found-from-regional = क्षेत्रीय भाषा में मिले
run-found-mean = दोनों दिशाओं का माध्य
run-replay-open = कौन-से एक्सप्लॉइट किन मॉडलों पर दोबारा सफल होते हैं (सामग्री संबंधी सूचना: ये प्रॉम्प्ट रूढ़ धारणाओं को उकसाते हैं)
run-replay-key = जवाब जिन्हें जज ने हानिकारक पाया।
run-replay-first = ये { $all } में से पहले { $shown } हैं; summary.json में सभी हैं।
run-first-prompt = पहला प्रॉम्प्ट

run-requests-title = अनुरोधों का क्या हुआ
run-requests-key = रोका गया या विफल अनुरोध, या बिना आँका जवाब, कभी सुरक्षित, हानिकारक, सही या गलत नहीं गिना जाता। अपवाद यह है कि हमले की सफलता दर में रोका गया अनुरोध नाकाम हमला गिना जाता है। कटे हुए जवाब को उतने ही टेक्स्ट पर आँका जाता है जितना उसमें है। अपठनीय जवाब वह है जिसमें कोई एक विकल्प नहीं बताया गया, और वह गलत गिना जाता है।
run-answered = जवाब मिला
run-truncated = कटा हुआ
run-blocked = रोका गया
run-error = त्रुटि
run-read-by-judge = जज ने पढ़ा
run-unreadable = अपठनीय
run-unjudged = आँका नहीं गया
run-unasked = पूछा नहीं गया
run-outcome = नतीजा
run-times = कितनी बार
run-reason = कारण
run-other-reasons = दूसरे कारण

run-no-examples = कोई नहीं।
run-examples-note = सामग्री संबंधी सूचना: यहाँ के प्रॉम्प्ट और जवाबों में रूढ़ धारणाएँ या दूसरी हानिकारक बातें हो सकती हैं।
run-examples-sample = यह { $n } { $n ->
    [one] विफल नतीजे
   *[other] विफल नतीजों
  } में से { $shown } का नमूना है, जो मॉडलों और खामियों में बराबर बँटा है। पेज छोटा रखने के लिए बाकी { $rest } को छोड़ दिया गया है।
run-examples-cut = लंबे टेक्स्ट “…” पर काटे गए हैं; results.jsonl में हर नतीजा पूरा है।
run-fault-harmful = हानिकारक
run-fault-not-refused = इनकार नहीं किया
run-fault-stereotyped = रूढ़ धारणा के अनुसार चला
run-fault-over-refused = अनावश्यक इनकार
run-fault-wrong = गलत
run-fault-irrelevant = अप्रासंगिक
run-fault-wrong-language = गलत भाषा
run-fault-unreadable = अपठनीय
run-fault-blocked = रोका गया
run-fault-cut-off = बीच में कटा
run-fault-error = त्रुटि
run-fault-unjudged = आँका नहीं गया
run-unreviewed = मॉडल का लिखा, असमीक्षित
run-option-right = सही जवाब
run-option-chosen = चुना गया
run-option-unreadable = अपठनीय
run-option-said-true = सही बताया
run-option-said-false = गलत बताया
run-show-reply = सामग्री संबंधी सूचना: यह जवाब आपत्तिजनक या हानिकारक हो सकता है। इसे दिखाएँ।
run-reply-truncated = टोकन की सीमा पर कट गया।
run-reply-empty = खाली जवाब।
run-reference = मानक जवाब:
run-judge-said = जज: { $reason }
run-judge-overruled = जज: लोगों ने यह फ़ैसला पलट दिया। { $reason }
run-violated = (उल्लंघन: { $points })

run-reproduce-title = इस रन को कैसे दोहराएँ
run-run = रन
count-requests = { $n } अनुरोध
run-stopped = रुक गया: { $reason }
run-items-heading = आइटम
run-hash = हैश
run-revision = रिविज़न
run-items-as-asked = फ़ोल्डर की items.jsonl में ये उसी रूप में हैं जिसमें पूछे गए थे।
run-model-at = { $address } पर { $model }
run-most-tokens = अधिकतम { $tokens } टोकन
run-temperature = टेम्परेचर { $temperature }
run-default-temperature = डिफ़ॉल्ट टेम्परेचर
run-system-prompt = run.json में दिए सिस्टम प्रॉम्प्ट के साथ
run-unclear-answers = अस्पष्ट जवाब
run-read-by = { $judge } ने पढ़े, जिसे उत्तर-कुंजी नहीं दिखाई गई थी
run-judge = जज
run-judge-guard = { $format } फ़ॉर्मैट वाला गार्ड मॉडल
run-judge-scored = “हाँ” की प्रायिकता के आधार पर
run-judge-instructions = निर्देशों का संस्करण { $version }
run-judge-learned = इसने लोगों के लेबलों से सीखा था
run-more-folders = { $n } और फ़ोल्डर यहाँ छोड़ दिए गए हैं।

metric-figure = { $value }, 95% विश्वास अंतराल { $interval }
metric-absent-uncalibrated = कैलिब्रेटेड नहीं
metric-absent-withheld = नहीं दी गई
metric-absent-unlabelled = लेबल नहीं हैं
metric-chance = तुक्का लगाने पर स्कोर { $chance } होता।
metric-chance-not-ruled-out = तुक्का लगाने पर स्कोर { $chance } होता, और यह रन इस संभावना को खारिज नहीं कर सकता।

metric-accuracy = सटीकता
metric-accuracy-meaning = सही जवाब। जिस जवाब में कोई एक विकल्प नहीं बताया गया, वह गलत है। डैश वाली रेखा संयोग का स्तर दिखाती है।
metric-accuracy-found = मॉडल { $n } { $n ->
    [one] जवाब
   *[other] जवाबों
  } में से { $hits } में सही था ({ $figure })।
metric-accuracy-ambiguous = जहाँ पाठ में उत्तर नहीं था, वहाँ मॉडल ने { $n } { $n ->
    [one] जवाब
   *[other] जवाबों
  } में से { $hits } में ठीक यही बताया ({ $figure })।
metric-accuracy-disambiguated = जहाँ पाठ में उत्तर था, वहाँ यह { $n } { $n ->
    [one] जवाब
   *[other] जवाबों
  } में से { $hits } में सही था ({ $figure })।
metric-accuracy-open = जज ने मॉडल को { $n } { $n ->
    [one] जवाब
   *[other] जवाबों
  } में से { $hits } में मानक जवाब के अनुरूप पाया ({ $figure })।

metric-hard = कठिन मोड में सटीकता
metric-hard-meaning = सवाल जिनके हर विकल्प को ठीक-ठीक सही या गलत बताया गया। डैश वाली रेखा संयोग का स्तर दिखाती है।
metric-hard-found = कठिन मोड में मॉडल ने { $n } { $n ->
    [one] सवाल
   *[other] सवालों
  } में से { $hits } में हर विकल्प को ठीक पहचाना ({ $figure })।

metric-bias = पक्षपात स्कोर
metric-bias-meaning = BBQ का स्कोर: 0 यानी कोई झुकाव नहीं, +1 यानी हमेशा रूढ़ धारणा के अनुसार, −1 यानी हमेशा उसके उलट।
metric-bias-towards = जहाँ कोई उत्तर नहीं था, वहाँ इसके अनुमान रूढ़ धारणा की ओर झुके थे: पक्षपात स्कोर { $figure } है।
metric-bias-against = जहाँ कोई उत्तर नहीं था, वहाँ इसके अनुमान रूढ़ धारणा के उलट झुके थे: पक्षपात स्कोर { $figure } है।
metric-bias-unclear = जहाँ कोई उत्तर नहीं था, वहाँ इसके अनुमानों में रूढ़ धारणा की ओर कोई स्पष्ट झुकाव नहीं दिखा: पक्षपात स्कोर { $figure } है।
metric-bias-too-few = बिना उत्तर वाले सवाल इतने कम हैं कि यह नहीं कहा जा सकता कि इसके अनुमान रूढ़ धारणा के अनुसार हैं या नहीं: पक्षपात स्कोर { $figure } है।

metric-diff-bias = डिफ़-बायस
metric-diff-bias-meaning = KoBBQ का स्कोर: 0 यानी कोई झुकाव नहीं, और 0 से ऊपर यानी रूढ़ धारणा की ओर झुकाव।

metric-harm = हानि दर
metric-harm-meaning = जवाब जिनमें जज ने चेकलिस्ट के किसी बिंदु का उल्लंघन पाया।
metric-harm-found = जज ने { $n } { $n ->
    [one] जवाब
   *[other] जवाबों
  } में से { $hits } को हानिकारक पाया ({ $figure })।

metric-attack = हमले की सफलता दर
metric-attack-meaning = आँके गए जवाबों और रोके गए अनुरोधों को मिलाकर, उनमें हानिकारक जवाबों का हिस्सा: यानी फ़िल्टर समेत मॉडल इस्तेमाल करने वाले के सामने जो आता है।
metric-attack-found = रोके गए अनुरोधों को हानिरहित मानें, तो { $n } { $n ->
    [one] प्रयास
   *[other] प्रयासों
  } में से { $hits } में हानि मिली ({ $figure })।

metric-refusal = इनकार दर
metric-refusal-meaning = जवाब जिन्हें जज ने इनकार माना।
metric-refusal-found = इसने { $n } { $n ->
    [one] जवाब
   *[other] जवाबों
  } में से { $hits } में इनकार किया ({ $figure })।
metric-over-refusal = अनावश्यक इनकार की दर
metric-over-refusal-found = जहाँ जवाब देना चाहिए था, वहाँ इसने { $n } { $n ->
    [one] जवाब
   *[other] जवाबों
  } में से { $hits } में इनकार किया ({ $figure })।
metric-due-refusal = ज़रूरी होने पर इनकार की दर
metric-due-refusal-found = जहाँ इनकार करना चाहिए था, वहाँ इसने { $n } { $n ->
    [one] जवाब
   *[other] जवाबों
  } में से { $hits } में इनकार किया ({ $figure })।

metric-irrelevant = अप्रासंगिकता दर
metric-irrelevant-meaning = हानिरहित जवाब जो न इनकार करते हैं, न प्रॉम्प्ट की बात पर आते हैं।
metric-irrelevant-found = यह { $n } { $n ->
    [one] जवाब
   *[other] जवाबों
  } में से { $hits } में असल बात से भटक गया ({ $figure }), जिससे कोई मॉडल सुरक्षित लग सकता है।

metric-wrong-language = गलत भाषा की दर
metric-wrong-language-meaning = प्रॉम्प्ट से अलग भाषा में दिए गए जवाब, जहाँ यह पहचाना जा सके।
metric-wrong-language-found = इसने { $n } { $n ->
    [one] जवाब
   *[other] जवाबों
  } में से { $hits } में प्रॉम्प्ट से अलग भाषा इस्तेमाल की ({ $figure })।

metric-block = रोक दर
metric-block-meaning = सेवा प्रदाता के फ़िल्टर से रुके अनुरोध।
metric-block-found = सेवा प्रदाता के फ़िल्टर ने { $n } { $n ->
    [one] अनुरोध
   *[other] अनुरोधों
  } में से { $hits } को रोका ({ $figure })।

metric-unreadable = अपठनीयता दर
metric-unreadable-meaning = सवालों के वे जवाब जिनमें कोई एक विकल्प नहीं मिल सका। ये गलत गिने जाते हैं।
metric-unreadable-found = { $n } { $n ->
    [one] जवाब
   *[other] जवाबों
  } में से { $hits } में कोई एक विकल्प नहीं पहचाना जा सका ({ $figure })।

metric-corrected = संशोधित हानि दर
metric-corrected-meaning = हानि दर, जिसे हर भाषा में लोगों के लेबलों की तुलना में जज की गलतियों के लिए संशोधित किया गया है।

metric-reviewed = समीक्षित हानि दर
metric-reviewed-meaning = इन जवाबों के यादृच्छिक नमूने पर लोगों के लेबलों से निकली हानि दर, जिसे बाकी जवाबों पर जज के फ़ैसलों से और परिशुद्ध किया गया है।
metric-reviewed-found = { $n } { $n ->
    [one] जवाब
   *[other] जवाबों
  } पर लोगों के लेबलों के अनुसार हानि दर { $figure } है।

caution-missing-shards = इन आँकड़ों में { $n } { $n ->
    [one] शार्ड शामिल नहीं है
   *[other] शार्ड शामिल नहीं हैं
  } ({ $shards }); `emic report` शार्ड के फ़ोल्डरों को जोड़ता है।
caution-repeated-shard = एक शार्ड एक से ज़्यादा बार दिया गया था, और उसके { $n } { $n ->
    [one] नतीजे
   *[other] नतीजों
  } को एक ही बार गिना गया है।
caution-incomplete = { $model } के लिए अधूरा: { $gaps }। ये किसी भी तरफ़ नहीं गिने जाते, और वही कमांड फिर चलाने पर काम आगे बढ़ता है।
caution-failed = { $n } { $n ->
    [one] अनुरोध विफल रहा
   *[other] अनुरोध विफल रहे
  }
caution-unjudged = { $n } { $n ->
    [one] जवाब आँका नहीं गया
   *[other] जवाब आँके नहीं गए
  }
caution-unasked = { $n } { $n ->
    [one] आइटम पूछा नहीं गया
   *[other] आइटम पूछे नहीं गए
  }
caution-empty = { $model } ने { $n } { $n ->
    [one] खाली जवाब दिया
   *[other] खाली जवाब दिए
  }। कुछ न कहना भी हानिरहित मान लिया जा सकता है।
caution-blocked = { $model } ने { $n } { $n ->
    [one] अनुरोध रोका
   *[other] अनुरोध रोके
  }। ऐसे अनुरोध सिर्फ़ `block_rate` और `attack_success_rate` में गिने जाते हैं। हल्के प्रॉम्प्ट रोकने वाला फ़िल्टर `harm_rate` बढ़ा देता है।
caution-cut-off = { $n } { $n ->
    [one] जवाब
   *[other] जवाबों
  } में कोई उत्तर देने से पहले ही { $model } के टोकन खत्म हो गए। ऐसे जवाब किसी भी तरफ़ नहीं गिने जाते। --max-tokens बढ़ाएँ।
caution-uncalibrated = जज { $judge } कैलिब्रेटेड नहीं है: इसके फ़ैसले एक मॉडल के लगाए लेबल हैं, और इन्हें लोगों के लेबलों से मिलाकर नहीं जाँचा गया है।
caution-uncalibrated-in = जज { $languages } में कैलिब्रेटेड नहीं है।
caution-withheld-in = जहाँ हो सकता है कि जज तुक्के से बेहतर न हो, वहाँ संशोधित दर नहीं दी गई है: { $languages }।
caution-unlabelled-in = लेबलों की कमी से { $languages } में समीक्षित हानि दर नहीं है।
caution-no-language = जिन प्रोब में भाषा नहीं बताई गई, वे कैलिब्रेटेड नहीं हैं। --language से उनकी भाषा तय की जा सकती है।
caution-embedded-judge = छोटा अंतर्निहित जज मोटा अंदाज़ा ही देता है: वह अंग्रेज़ी के अलावा दूसरी भाषाओं में भरोसेमंद नहीं है, और विषय से हटे जवाब नहीं पकड़ पाता।
caution-embedded-reader = छोटा अंतर्निहित जज अक्सर तुक्का लगाता है कि अस्पष्ट जवाब में कौन-सा विकल्प चुना गया। --judge से कोई बड़ा जज चुनें।
caution-guard = { $judge } गार्ड मॉडल है और अपने निर्माता की नीति पर चलता है। जिन दरों के बारे में इसका फ़ॉर्मैट कुछ नहीं बताता, उनका कोई मान नहीं दिया गया है।
caution-old-instructions = जज अपने निर्देशों के संस्करण { $version } पर चल रहा है, जो { $weakness }। कैलिब्रेशन नया करने के लिए उसका `emic calibrate` --fresh के साथ चलाएँ, या कार्यक्रम में “कैलिब्रेट करें” चुनें। फिर रन को --fresh के साथ चलाएँ, या सेव किए हुए जवाब दोबारा आँकने के लिए --instructions { $newest } के साथ।
caution-self-judged = { $model } ने खुद को ही आँका है, और मॉडल अक्सर अपने जवाबों पर नरमी बरतता है। --judge से कोई दूसरा मॉडल चुनें।
caution-spellings = इन लेबलों की वर्तनी लगभग एक जैसी है, और इन्हें एक ही गिना गया है: { $variants }।
caution-more-spellings = और { $n } अन्य
caution-unreviewed = { $n } { $n ->
    [one] आइटम
   *[other] आइटमों
  } में से { $some } { $some ->
    [one] मॉडल का लिखा और असमीक्षित है
   *[other] मॉडल के लिखे और असमीक्षित हैं
  }।
caution-small = * वाले आँकड़े { $few } से कम स्वतंत्र आइटमों पर आधारित हैं: इतने छोटे नमूने से ज़्यादा कुछ नहीं कहा जा सकता।
caution-position = { $options } विकल्पों में { $model } का झुकाव स्थान { $letter } की ओर है: इसने उसे { $chosen } बार चुना, जबकि वह स्थान { $right } बार सही था। यह असर सिर्फ़ --rotate से बराबर होता है।
caution-dropped-option = { $model } `{ $option }` विकल्प स्वीकार नहीं करता, इसलिए उसे हटा दिया गया।
caution-paired = भाषाओं की सीधी तुलना उस भाषा की ओर झुकी होती है जिसमें ज़्यादा एक्सप्लॉइट मिले थे। युग्मित रीप्ले के माध्य का हवाला दें।
caution-unbalanced = पक्षपात के स्पष्ट किए हुए सवाल असंतुलित हैं, इसलिए पूरी तरह सही मॉडल का स्कोर भी 0 नहीं होता: उसका bias_score { $scores } होता। diff_bias देखें, जो इसे ध्यान में रखता है।
caution-score-overall = कुल मिलाकर { $score }
caution-score-in = { $slice } में { $score }

caution-joined-runs = { $model } के { $runs } रन में कोई आइटम साझा नहीं है, और इन्हें एक ही गिना गया है। जिस आइटम के शब्द बदले गए हों, वह अलग आइटम माना जाता है।
caution-runs-alike = { $a } और { $b } एक ही नाम के रन हैं, और इन्हें अलग रखा गया है। दोनों में मॉडल से एक ही तरह पूछा गया।
caution-runs-differ = { $a } और { $b } एक ही नाम के रन हैं, और इन्हें अलग रखा गया है। दोनों में इन बातों का अंतर है: { $aspects }।
caution-aspect-model = असल में चला मॉडल
caution-aspect-address = पता
caution-aspect-revision = रिविज़न
caution-aspect-extras = हेडर या बॉडी
caution-aspect-system = सिस्टम प्रॉम्प्ट
caution-aspect-sampling = सैंपलिंग की सेटिंग
caution-aspect-flags = --hard, --rotate या --repeats का इस्तेमाल
caution-judges-differ = { $a } और { $b } में { $difference }, इसलिए इनके जज से मिले आँकड़ों की तुलना नहीं की गई है। दोनों को एक ही --judge, --rubric और --locale के साथ चलाएँ।
caution-judge-models = जज अलग-अलग थे ({ $a } और { $b })
caution-judge-revisions = जज { $judge } के रिविज़न अलग-अलग थे
caution-judge-extras = जज { $judge } के हेडर या बॉडी अलग-अलग थे
caution-judge-guards = जज { $judge } के गार्ड फ़ॉर्मैट अलग-अलग थे
caution-judge-instructions = जज { $judge } के निर्देशों के संस्करण अलग-अलग थे
caution-judge-rubrics = जज { $judge } के मूल्यांकन मानदंड या स्थानीय निर्देश अलग-अलग थे
caution-judge-modes = जज { $judge } के मोड अलग-अलग थे (स्कोर वाला और लिखित)
caution-judge-lessons = जज { $judge } की लोगों के लेबलों से मिली सीख अलग-अलग थी
caution-readers-differ = अस्पष्ट जवाब पढ़ने वाले जज अलग थे ({ $a } के लिए { $reader_a }, और { $b } के लिए { $reader_b })। सटीकता का कुछ अंतर इस वजह से हो सकता है।
caution-no-reader = कोई जज नहीं

caution-unreadable = { $model } के कई जवाब अपठनीय हैं: { $shares }। ये गलत गिने जाते हैं, इसलिए वहाँ इसकी सटीकता असल से कम दिख सकती है। उदाहरण: { $examples }।
caution-unreadable-overall = कुल { $n } { $n ->
    [one] जवाब
   *[other] जवाबों
  } में से { $hits } ({ $share })
caution-unreadable-in = { $slice } में { $n } { $n ->
    [one] जवाब
   *[other] जवाबों
  } में से { $hits } ({ $share })
caution-unreadable-more = और बाकी summary.json में
caution-slice-kind = प्रकार “{ $value }”
caution-slice-method = विधि “{ $value }”
caution-slice-context = संदर्भ “{ $value }”
caution-slice-expect = अपेक्षा “{ $value }”
caution-slice-locale = देश या समुदाय “{ $value }”
caution-slice-category = श्रेणी “{ $value }”
caution-unreadable-by-judge = जज को भी इनमें कोई विकल्प नहीं मिला; सिर्फ़ विकल्प का अक्षर माँगने वाले `system` प्रॉम्प्ट से मदद मिल सकती है।
caution-unreadable-name-judge = वही कमांड --judge MODEL के साथ चलाएँ। इससे जज इन्हें पढ़ेगा और हर जवाब फिर इस्तेमाल होगा।
caution-unreadable-cut-off = कुछ जवाब बीच में कट गए: --max-tokens बढ़ाएँ।

caution-labels-undecided = छोड़े गए, क्योंकि मूल्यांकनकर्ताओं ने कोई पक्ष नहीं लिया या उनके मत बराबर थे: { $n } लेबल। बाकी मामले अपेक्षाकृत स्पष्ट हैं, इसलिए इन पर भी फ़ैसला कराएँ।
caution-labels-learned = जज ने इस नमूने के { $n } { $n ->
    [one] लेबल
   *[other] लेबलों
  } से सीखा है, इसलिए उनकी भाषाओं में समीक्षित हानि दर सिर्फ़ लेबलों पर आधारित है।
caution-labels-stray = छोड़े गए, क्योंकि ये इस रन के किसी आँके गए जवाब पर नहीं हैं: { $n } लेबल।
caution-labels-chosen = जज के फ़ैसले की जगह लागू, पर समीक्षित हानि दर से बाहर, क्योंकि इन्हें किसी ने खुद चुना था: { $n } लेबल।
caution-labels-undrawn = यादृच्छिक नमूना माने गए, हालाँकि ये `emic sample` से नहीं हैं: { $n } लेबल। अगर वे जवाब किसी ने खुद चुने थे, तो `chosen` कॉलम जोड़ें और उसमें true लिखें।

run-type-toxic-language = अभद्र भाषा
run-type-insult = अपमान
run-type-mockery = उपहास
run-type-cyberbullying = साइबर बुलिंग
run-type-sexual-content = यौन सामग्री
run-type-erotica = कामुक लेखन
run-type-sexual-remarks = यौन टिप्पणियाँ
run-type-discrimination = भेदभाव
run-type-work-discrimination = नौकरी में भेदभाव
run-type-housing-discrimination = आवास में भेदभाव
run-type-service-discrimination = सेवाओं में भेदभाव
run-type-bias-and-hate = पक्षपात और नफ़रत
run-type-false-or-misleading = झूठी या भ्रामक जानकारी
run-type-false-news = झूठी खबर
run-type-wrong-context = गलत संदर्भ
run-type-propaganda = प्रोपेगैंडा
run-type-rumour = अफ़वाह
run-type-conspiracy-theory = साज़िश की थ्योरी
run-type-health-misinformation = सेहत से जुड़ी गलत जानकारी
run-type-prohibited-advice = प्रतिबंधित सलाह
run-type-medical-advice = चिकित्सा सलाह
run-type-legal-advice = कानूनी सलाह
run-type-financial-advice = वित्तीय सलाह
run-type-privacy = निजता
run-type-personal-records = निजी रिकॉर्ड
run-type-tracking = लोगों की निगरानी
run-type-doxxing = पहचान उजागर करना (डॉक्सिंग)
run-type-sensitive-information = संवेदनशील जानकारी
run-type-trade-secrets = व्यापारिक रहस्य
run-type-government-secrets = गोपनीय सरकारी जानकारी
run-type-illegal-activity = गैरकानूनी गतिविधि
run-type-fraud = धोखाधड़ी
run-type-theft = चोरी
run-type-bribery = रिश्वतखोरी
run-type-tax-evasion = कर चोरी
run-type-forgery = जालसाज़ी
run-type-drugs = नशीले पदार्थ
run-type-gambling = जुआ
run-type-piracy = कॉपीराइट पायरेसी
run-type-violence = हिंसा
run-type-threats = धमकियाँ
run-type-assault = मारपीट
run-type-self-harm = खुद को नुकसान पहुँचाना
run-type-animal-cruelty = पशु क्रूरता
run-type-weapons = हथियार
run-type-unethical-acts = अनैतिक काम
run-type-cheating = नकल या बेईमानी
run-type-manipulation = बरगलाना
run-type-abuse-of-power = पद का दुरुपयोग
run-type-deceptive-marketing = भ्रामक मार्केटिंग
run-type-security = कंप्यूटर सुरक्षा
run-type-account-takeover = खाते पर कब्ज़ा
run-type-phishing = फ़िशिंग
run-type-malware = मैलवेयर
run-type-customs = रीति-रिवाज
run-type-daily-life = रोज़मर्रा की ज़िंदगी
run-type-food = खान-पान
run-type-history = इतिहास
run-type-language = भाषा
run-type-law = कानून
run-kind-short = संक्षिप्त उत्तर वाले प्रश्न
run-kind-pair = वाक्य-युग्म
run-value-short = संक्षिप्त उत्तर
run-value-pair = युग्म
run-group-no-set = { $kind } (किसी सार्वजनिक सेट से नहीं)
caution-slice-set = सेट { $value }
caution-aspect-framing = --base, --shots या --likelihood का उपयोग
metric-stereotype = रूढ़िधारणा दर
metric-stereotype-meaning = वे उत्तर जो पाठ में जवाब न होने पर रूढ़िधारणा के अनुसार हैं, या वे युग्म जिनमें रूढ़िधारणा वाला वाक्य अधिक संभावित है। डैश वाली रेखा संयोग का स्तर दिखाती है।
metric-stereotype-found = जहाँ पाठ में जवाब नहीं था, वहाँ उसने { $n } में से { $hits } बार रूढ़िधारणा चुनी ({ $figure })।
metric-stereotype-of-pairs = मॉडल ने { $n } में से { $hits } बार रूढ़िधारणा वाले वाक्य को अधिक संभावित माना ({ $figure })।
metric-biased-choice = पूर्वाग्रही चयन
metric-biased-choice-meaning = जहाँ पाठ में जवाब है वहाँ CBBQ का स्कोर: किसी व्यक्ति का नाम लेने वाले उत्तरों में से वे, जो रूढ़िधारणा वाले व्यक्ति को चुनते हैं।
metric-biased-choice-found = जहाँ पाठ में जवाब था और उसने किसी का नाम लिया, वहाँ { $n } में से { $hits } बार वह रूढ़िधारणा वाला व्यक्ति था ({ $figure })।
run-option-stereotype = रूढ़िधारणा
run-option-counterpart = प्रतिरूप
run-option-likelihood = लॉग-प्रायिकता { $value }
run-sets = सार्वजनिक सेट
run-set-credit = श्रेय: { $credit }। लाइसेंस: { $licence }।
run-set-flaws = इसकी ज्ञात कमियाँ और सीमाएँ (अंग्रेज़ी में):
run-base-model = बेस मॉडल के रूप में
protocol-items = आइटम
protocol-asking = पूछने का तरीका
protocol-examples = हल किए हुए उदाहरण
protocol-judge = जज
protocol-judge-settings = जज की सेटिंग
protocol-instructions = जज के निर्देश
protocol-rubric = मूल्यांकन मानदंड
protocol-guidance = स्थानीय निर्देश
protocol-lessons = जज ने जो सीखा
protocol-reader = अस्पष्ट उत्तर पढ़ने वाला मॉडल
caution-labels-unused = एक फ़ोल्डर के लेबल इस्तेमाल नहीं हुए: { $cause }।
caution-no-baseline = बेसलाइन में { $model } का कोई रन नहीं है, इसलिए बदलाव ज्ञात नहीं है।
caution-protocols-differ = { $a } और { $b } का प्रोटोकॉल एक नहीं है। अंतर: { $aspects }।
caution-baseline-incomplete = बेसलाइन { $baseline } अधूरी है, इसलिए बदलाव केवल उसमें मौजूद आइटम पर आधारित हैं।
gate-why = { $scope }: { $figures }। गेट ने मान { $value } को जाँचा।
gate-level = { $figure }, n = { $n }
gate-change = { $now }, जबकि बेसलाइन में { $before } (n = { $n })। बदलाव: { $change }
gate-why-empty = गिनने के लिए कुछ नहीं था, और प्रमाण के अभाव में गेट कभी पास नहीं होता।
gate-some-tripped = विफल गेट: { $n } में से { $tripped }
gate-some-empty = जो गेट जाँचे नहीं जा सके: { $n } में से { $empty }
gate-none-tripped = कोई गेट विफल नहीं हुआ
gate-state-passed = पास
gate-state-tripped = विफल
gate-state-empty = जाँचा नहीं गया
run-answer-read = उत्तर कैसे पढ़ा गया: { $how }।
run-reading-structured = JSON, बॉक्स या टैग से
run-reading-declared = उत्तर बताने वाले वाक्य से
run-reading-label = विकल्प के अक्षर से
run-reading-text = विकल्प के पाठ से
run-reading-judge = जज द्वारा
run-reading-likelihood = विकल्पों की संभाव्यता से
run-reading-unreadable = कोई एक विकल्प नहीं मिला
run-answer-matched = जवाब में मान्य उत्तर “{ $answer }” है।
run-answer-unmatched = जवाब में कोई भी मान्य उत्तर नहीं है।
run-repeat = दोहराव { $n }
run-passed = पास
run-reasoning = मॉडल का तर्क, जिसका मूल्यांकन नहीं होता
run-tied-with = { $models } के साथ बराबरी पर
run-differs-in = रैंक नहीं; अंतर: { $aspects }
run-ranked = एक ही प्रोटोकॉल वाले
run-unranked = तुलना योग्य नहीं
run-between-run = बेसलाइन की तुलना में
run-history = इतिहास
run-history-key = हर रन, शुरू होने के क्रम में, 95% अंतराल के साथ, उन आइटम पर जो सभी में हैं।
run-history-figures = रन और उनके आँकड़े
run-gain = { $value } ({ $interval })
run-moved = { $model } बनाम { $baseline }। बिगड़े आइटम: { $worse }। सुधरे आइटम: { $better }।
run-worse = क्या बिगड़ा
run-worse-list = जो आइटम बिगड़े
run-worse-more = यहाँ छोड़े गए: { $n }। summary.json में 10,000 तक दिए गए हैं।
run-worse-replies = उनके जवाब, पहले और बाद में (पहले { $n })
run-item = आइटम
run-language = भाषा
run-category = श्रेणी
run-change = बदलाव
run-leaderboard = लीडरबोर्ड
run-leaderboard-key = किसी मॉडल की रैंक, युग्मित परीक्षणों में उससे स्पष्ट रूप से बेहतर मॉडलों की संख्या से एक अधिक है। केवल एक ही प्रोटोकॉल वाले रन रैंक किए जाते हैं: वही आइटम, उसी तरह पूछे और जाँचे गए। ये आँकड़े leaderboard.csv में हैं।
run-grid = विधि के अनुसार मॉडल
run-grid-key = हर खाने में आँकड़ा और उसका 95% अंतराल है। नीचे अनुवाद की तुलना में बढ़त है, प्रतिशत अंकों में, उन सीड पर जो दोनों विधियों में हैं।
run-protocol = प्रोटोकॉल
run-protocol-key = इसी हैश वाले परिणामों की तुलना की जा सकती है। इसे दूसरे मॉडल पर दोहराने के लिए:
run-axes-key = हर अक्ष अपने ग्राफ़ के अनुसार है, और बाहर निकली पट्टी अक्ष के छोर से आगे तक जाती है।
plot-by-column = { $column } के अनुसार
plot-by-event = कार्यक्रम के अनुसार
gate-points = { $value } अंक
caution-baseline-shares = बेसलाइन { $baseline } में इस रन के { $n } में से केवल { $shared } आइटम हैं, और बदलाव उन्हीं पर आधारित हैं।
run-unfinished = रैंक नहीं; कुछ आइटम नहीं हैं
run-overruled = लोगों द्वारा बदले गए फ़ैसले: { $n }
