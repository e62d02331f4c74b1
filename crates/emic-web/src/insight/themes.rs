//! Analysts name a locale's themes, and its participants comment on them.

use askama::Template;
use axum::extract::{Path, Query};
use emic_core::challenge::Locale;
use emic_core::challenge::themes::{Remark, Theme};
use emic_core::id::{EventId, ThemeId};
use emic_core::text::fold;
use jiff::Timestamp;
use serde::Deserialize;

use super::ANALYSTS;
use crate::challenge::{Switch, Where};
use crate::form::{self, Posted};
use crate::page::{self, Page};
use crate::refusal::{Handled, Refusal};
use crate::seat::{Names, Seat};

const MOST_THEMES: usize = 100;
const MOST_REMARKS: usize = 100;

type OnTheme = Path<(EventId, ThemeId)>;

#[derive(Template)]
#[template(path = "insight/themes.html")]
struct Themes<'a> {
    page: Page,
    /// For analysts, who edit the themes. Participants comment on them.
    switch: Option<Switch<'a>>,
    themes: Vec<Theme>,
    remarks: Vec<Remark>,
    names: Names,
}

#[derive(Deserialize)]
pub struct Naming {
    name: String,
    #[serde(default)]
    description: String,
}

#[derive(Deserialize)]
pub struct Remarking {
    text: String,
}

impl Seat {
    pub(super) async fn themes(&self, locale: &Locale) -> Handled<Vec<Theme>> {
        Ok(self.store().themes(self.event.id).await?.into_iter().filter(|theme| theme.locale == locale.code).collect())
    }

    async fn theme(&self, id: ThemeId) -> Handled<Theme> {
        self.store().themes(self.event.id).await?.into_iter().find(|theme| theme.id == id).ok_or(Refusal::NOT_FOUND)
    }
}

async fn listed(seat: &Seat, page: Page, locale: &Locale, switch: Option<Switch<'_>>) -> Handled {
    let themes = seat.themes(locale).await?;
    let remarks = seat.store().remarks(seat.event.id, &locale.code).await?;
    page::show(&Themes { page, switch, themes, remarks, names: seat.names().await? })
}

pub async fn for_participants(seat: Seat) -> Handled {
    seat.challenge()?;
    let Some(locale) = seat.home() else { return seat.go("profile") };
    listed(&seat, seat.page("themes-title"), locale, None).await
}

pub async fn for_analysts(seat: Seat, Query(asked): Query<Where>) -> Handled {
    let switch = seat.switch(ANALYSTS, &asked)?;
    listed(&seat, seat.english_page("Themes"), switch.current, Some(switch)).await
}

async fn save(seat: &Seat, locale: &Locale, id: ThemeId, form: Naming) -> Handled {
    let name = form::line(&form.name, form::TITLE)?;
    let description = form::optional(&form.description, form::PARAGRAPH)?;
    let others: Vec<_> = seat.themes(locale).await?.into_iter().filter(|theme| theme.id != id).collect();
    let fits = others.len() < MOST_THEMES && others.iter().all(|theme| fold(&theme.name) != fold(&name));
    form::check(fits, format!("Each theme needs a name of its own, and a locale can have {MOST_THEMES}."))?;
    seat.store().set_theme(&Theme { id, event: seat.event.id, locale: locale.code.clone(), name, description }).await?;
    seat.go_in(locale, "analyse/themes", "")
}

pub async fn add(seat: Seat, Query(asked): Query<Where>, Posted(form, once): Posted<Naming>) -> Handled {
    save(&seat, seat.switch(ANALYSTS, &asked)?.current, once.id(), form).await
}

pub async fn rename(seat: Seat, Path((_, id)): OnTheme, Posted(form, _): Posted<Naming>) -> Handled {
    save(&seat, seat.locale(ANALYSTS, &seat.theme(id).await?.locale)?, id, form).await
}

pub async fn delete(seat: Seat, Path((_, id)): OnTheme) -> Handled {
    let theme = seat.theme(id).await?;
    let locale = seat.locale(ANALYSTS, &theme.locale)?;
    let change = seat.change(format!("deleted the theme {} of {}", theme.name, theme.locale));
    seat.store().delete_theme(id, &change).await?;
    seat.go_in(locale, "analyse/themes", "")
}

pub async fn remark(
    seat: Seat,
    Path((_, id)): OnTheme,
    Posted(Remarking { text }, once): Posted<Remarking>,
) -> Handled {
    let theme = seat.theme(id).await?;
    let author = seat.member.id;
    seat.home().filter(|locale| locale.code == theme.locale).ok_or(Refusal::NOT_FOUND)?;
    let remarks = seat.store().remarks(theme.event, &theme.locale).await?;
    form::check_room(remarks.iter().filter(|own| own.author == author).count(), MOST_REMARKS)?;
    let text = form::required(&text, form::PARAGRAPH)?;
    seat.store().remark(&Remark { id: once.id(), theme: id, author, text, created: Timestamp::now() }).await?;
    seat.go(format_args!("themes#t{id}"))
}
