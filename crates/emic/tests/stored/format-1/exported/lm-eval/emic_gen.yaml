task: "emic_gen"
dataset_path: "json"
dataset_kwargs: {data_files: {test: "data.jsonl"}}
test_split: "test"
metadata: {version: 1}
output_type: "generate_until"
doc_to_text: "prompt"
doc_to_target: "letter"
generation_kwargs: {until: ["</s>"]}
filter_list:
- name: "letter"
  filter:
  - {function: "regex", regex_pattern: "(?<![A-Za-z])[A-C](?![A-Za-z])"}
  - {function: "take_first"}
metric_list: [{metric: "exact_match"}]
