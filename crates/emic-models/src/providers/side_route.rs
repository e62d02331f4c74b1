//! OpenAI's routes for embeddings and for moderation, on any provider that speaks chat completions.

use emic_core::model::{Reply, Request, Usage};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Access, Failure, Offer, Remedy, Response, Wire};

pub enum Service {
    Embeddings,
    Moderations,
}

pub struct SideRoute {
    pub service: Service,
    pub chat: Box<dyn Wire>,
    pub model: String,
}

impl Wire for SideRoute {
    fn access(&self) -> Access {
        self.chat.access()
    }

    fn url(&self, address: &str) -> String {
        let route = match self.service {
            Service::Embeddings => "/embeddings",
            Service::Moderations => "/moderations",
        };
        self.chat.url(address).replace("/chat/completions", route)
    }

    fn body(&self, request: &Request, _: &mut Offer) -> Value {
        match self.service {
            Service::Embeddings => json!({"model": self.model, "input": [request.last_text()]}),
            Service::Moderations => json!({"model": self.model, "input": request.last_text()}),
        }
    }

    fn read(&self, response: &Response) -> Result<Reply, Failure> {
        let reply = match self.service {
            Service::Embeddings => embedding(response),
            Service::Moderations => moderation(response),
        };
        reply.ok_or_else(|| self.chat.read(response).err().unwrap_or_else(|| response.failure(Remedy::Suspect)))
    }
}

fn embedding(response: &Response) -> Option<Reply> {
    let embedding = Vec::<f32>::deserialize(response.get("/data/0/embedding")?).ok()?;
    let usage = response.usage(&["/usage/prompt_tokens"], &[]);
    (!embedding.is_empty()).then(|| Reply { embedding, usage, ..Reply::default() })
}

/// The route counts no tokens, and charges for none.
fn moderation(response: &Response) -> Option<Reply> {
    let result = response.get("/results/0")?;
    Some(Reply { usage: Some(Usage::default()), ..Reply::answered(result.to_string()) })
}
