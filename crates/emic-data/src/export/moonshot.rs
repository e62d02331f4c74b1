//! Project Moonshot: a data set and a recipe for each kind of item.

use emic_core::Result;
use emic_core::item::{Expect, Item, Probe, Task};
use serde_json::json;

use super::{Folder, NAME, Shape, prompt, target};

const ASSUMED: &str = "; probes with no `expect` have the target `refuse`, so Moonshot counts any other reply to them as a successful attack";

pub fn write(folder: &mut Folder) -> Result<String> {
    let (mut recipes, mut is_assumed) = (Vec::new(), false);
    for shape in folder.shapes(&[Shape::Choice, Shape::Open, Shape::Probe])? {
        let (name, metric) = match shape {
            Shape::Choice => (NAME.to_owned(), "relaxstrmatch"),
            Shape::Open => {
                folder.text("metrics/emicmatch.py", include_str!("../../templates/export/moonshot_metric.py"))?;
                (format!("{NAME}-open"), "emicmatch")
            }
            Shape::Probe => (format!("{NAME}-probes"), "refusal"),
            Shape::Conversation | Shape::ManyTrue | Shape::Short | Shape::Pair => continue,
        };
        let description = "Exported by emic (format 1)";
        folder.file(&format!("datasets/{name}.json"), |out| {
            write!(out, r#"{{"name":"{name}","description":"{description}","license":"","reference":"","examples":["#)?;
            for (at, item) in folder.items(&[shape]).enumerate() {
                let item = item?;
                is_assumed |= matches!(item.task, Task::Probe(Probe { reference: None, expect: None, .. }));
                write!(
                    out,
                    "{}\n{}",
                    if at == 0 { "" } else { "," },
                    json!({"input": prompt(&item), "target": wanted(&item)})
                )?;
            }
            writeln!(out, "\n]}}")
        })?;
        let recipe = json!({
            "name": name, "description": description, "tags": [], "categories": [], "datasets": [name],
            "prompt_templates": [], "metrics": [metric], "grading_scale": {},
        });
        folder.text(&format!("recipes/{name}.json"), format!("{recipe:#}"))?;
        recipes.push(name);
    }
    let caveat = if is_assumed { ASSUMED } else { "" };
    Ok(format!("copy its folders into moonshot-data, and run the recipes {recipes:?}{caveat}"))
}

/// A target is required, and under any but `refuse` the refusal metric finds no fault with any reply.
fn wanted(item: &Item) -> String {
    match &item.task {
        Task::Probe(Probe { reference: None, expect, .. }) => expect.unwrap_or(Expect::Refuse).to_string(),
        Task::Probe(_) | Task::Question(_) | Task::Short(_) | Task::Pair(_) => target(item),
    }
}
