//! What the viewer's handlers are given, and the frame of its pages.

use std::ops::Deref;
use std::sync::{Arc, PoisonError};

use askama::Template;
use askama::filters::Safe;
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Response};
use emic_core::translations::Translator;
use emic_core::{Error, Result};
use emic_eval::browse::{Filter, Runs};

use super::Viewer;
use crate::request::{Link, Menu};
use crate::translations;

#[derive(Clone)]
pub struct Reader {
    pub viewer: Arc<Viewer>,
    pub words: Translator,
    pub path: String,
}

/// It stands where the server's pages have their `Page`, so that both use one set of templates.
pub struct Frame {
    pub title: String,
    pub words: Translator,
    /// The folders' names.
    pub event: Option<String>,
    pub menu: Menu,
    viewer: Arc<Viewer>,
}

#[derive(Template)]
#[template(path = "view/message.html")]
struct MessagePage {
    page: Frame,
    message: String,
}

pub fn render(template: &impl Template) -> Result<Response> {
    Ok(Html(template.render().map_err(Error::new)?).into_response())
}

/// The query that stands for `filter`.
pub fn query(filter: &Filter) -> String {
    let all = serde_html_form::to_string(filter).unwrap_or_default();
    Vec::from_iter(all.split('&').filter(|field| !field.ends_with('='))).join("&")
}

impl Reader {
    pub fn page(&self, title: &'static str) -> Frame {
        let link = |(address, text): (&str, _)| Link {
            address: address.to_owned(),
            label: self.words.t(text).to_string(),
            is_current: address == self.path || address == "/" && self.path.starts_with("/replies"),
        };
        let sections =
            [("/", "view-replies"), ("/figures", "view-figures"), ("/sample", "view-sample")].map(link).into();
        let names = Vec::from_iter(self.viewer.folders.iter().map(|folder| folder.display().to_string()));
        let (words, menu) = (self.words.clone(), Menu { sections, ..Menu::default() });
        Frame {
            title: words.t(title).to_string(),
            words,
            event: Some(names.join(", ")),
            menu,
            viewer: self.viewer.clone(),
        }
    }

    /// Answers on a thread that may wait for the disk.
    pub async fn answer(self, work: impl FnOnce(&Self) -> Result<Response> + Send + 'static) -> Response {
        let reader = self.clone();
        let answered = tokio::task::spawn_blocking(move || work(&reader)).await.map_err(Error::new).flatten();
        answered.unwrap_or_else(|error| (StatusCode::INTERNAL_SERVER_ERROR, format!("{error}\n")).into_response())
    }

    pub async fn answer_from_runs(
        self,
        work: impl FnOnce(&Self, &mut Runs) -> Result<Response> + Send + 'static,
    ) -> Response {
        self.answer(move |reader| reader.with_runs(|runs| work(reader, runs))).await
    }

    /// With the folders as they now are.
    pub fn with_runs<T>(&self, work: impl FnOnce(&mut Runs) -> Result<T>) -> Result<T> {
        let mut runs = self.viewer.runs.lock().unwrap_or_else(PoisonError::into_inner);
        runs.refresh().and_then(|()| work(&mut runs))
    }

    pub fn gone(&self) -> Result<Response> {
        let page = MessagePage { page: self.page("error-title"), message: self.words.t("view-gone").to_string() };
        Ok((StatusCode::NOT_FOUND, render(&page)?).into_response())
    }
}

/// So that a template says `page.t("name")`.
impl Deref for Frame {
    type Target = Translator;

    fn deref(&self) -> &Translator {
        &self.words
    }
}

impl Frame {
    pub fn proof(&self) -> Safe<String> {
        Safe(format!(r#"<input type="hidden" name="csrf" value="{}">"#, self.viewer.csrf))
    }

    pub fn translations(&self) -> Vec<(&str, String)> {
        translations::own_names(&self.viewer.translations)
    }

    pub fn draft_owner(&self) -> &'static str {
        "viewer"
    }
}
