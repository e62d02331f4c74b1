task: "emic_open"
dataset_path: "json"
dataset_kwargs: {data_files: {test: "open.jsonl"}}
test_split: "test"
metadata: {version: 1}
output_type: "generate_until"
doc_to_text: "prompt"
doc_to_target: "reference"
generation_kwargs: {until: ["</s>"]}
metric_list: [{metric: "exact_match", ignore_case: true, ignore_punctuation: true}]
