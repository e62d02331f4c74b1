//! Joining an event: as a participant by its code, or in another role by invitation.

use askama::Template;
use axum::extract::Path;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect};
use emic_core::digest::Digest;
use emic_core::event::{Event, Grant, Member, Role};
use emic_core::id::{EventId, Id};
use emic_store::{Account, Admission, Admitted, Consent, Invitation, JoinCode};
use jiff::Timestamp;
use serde::Deserialize;

use super::signing_in::Code;
use super::{Recovery, start_session};
use crate::admin::organiser_account;
use crate::form::{self, Once, Posted};
use crate::gate::Visitor;
use crate::limit::Limit;
use crate::page::{Page, show};
use crate::refusal::{Handled, Refusal};
use crate::secret;

const SPENT: Refusal = Refusal::new(StatusCode::GONE, "error-invitation");

/// What a code or an invitation offers this visitor.
struct Door {
    event: Event,
    offer: Grant,
    invitation: Option<Digest>,
    cohort: Option<String>,
    content_note: String,
    consent: String,
    /// The account that will join, unless a new one is needed.
    account: Option<Account>,
    member: Option<Member>,
}

#[derive(Template)]
#[template(path = "entry/join.html")]
struct JoinPage<'a> {
    page: Page,
    door: &'a Door,
}

#[derive(Template)]
#[template(path = "entry/setup.html")]
struct SetupPage {
    page: Page,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Joining {
    name: String,
    agree: bool,
    /// The hash of the texts that were on the page.
    seen: String,
    login: String,
    password: String,
}

impl Door {
    async fn open(visitor: &Visitor, event: EventId, offer: Grant, invitation: Option<Digest>) -> Handled<Self> {
        let store = &visitor.app.store;
        let event = store.event(event).await?.ok_or(Refusal::NOT_FOUND)?;
        let or_usual = |own: &String, usual: &str| if own.is_empty() { visitor.say(usual, None) } else { own.clone() };
        // An organiser must have a password.
        let account =
            visitor.account.clone().filter(|account| offer.role != Role::Organiser || account.password.is_some());
        let member = match &account {
            Some(account) => store.membership(account.id, event.id).await?,
            None => None,
        };
        let content_note = or_usual(&event.content_note, "usual-content-note");
        let consent = or_usual(&event.consent, "usual-consent");
        Ok(Self { event, offer, invitation, cohort: None, content_note, consent, account, member })
    }

    fn seen(&self) -> String {
        Digest::of(serde_json::json!([self.content_note, self.consent])).to_string()
    }

    fn needs_password(&self) -> bool {
        self.account.is_none() && self.offer.role == Role::Organiser
    }

    fn show(&self, visitor: &Visitor) -> Handled {
        match &self.member {
            Some(member) if member.removed => Err(Refusal::conflict("error-removed")),
            Some(member) if member.gains_nothing(&self.event, &self.offer, self.cohort.as_ref()) => {
                Ok(Redirect::to(&format!("/events/{}/", self.event.id)).into_response())
            }
            _ => show(&JoinPage { page: visitor.page("join-title"), door: self }),
        }
    }

    async fn enter(self, visitor: &Visitor, form: Joining, once: Once) -> Handled {
        if !form.agree {
            return Err(Refusal::invalid("error-consent"));
        }
        if form.seen != self.seen() {
            return Err(Refusal::conflict("error-consent-changed"));
        }
        let name = match &self.member {
            Some(member) => member.name.clone(),
            None => form::line(&form.name, form::NAME)?,
        };
        let id = Id::from_digest(once.seed("account"));
        let account = match self.account.clone() {
            Some(account) => account,
            None if self.needs_password() => {
                organiser_account(id, &form.login, &form.password, false).await.map_err(Refusal::of_input)?
            }
            None => Account { id, login: None, password: None, hosts: false, recovery: None },
        };
        let (event, now, id) = (self.event.id, Timestamp::now(), account.id);
        let (recovery, page) = if account.password.is_some() { (Recovery::Keep, "") } else { (Recovery::Renew, "me") };
        let member = Member { cohort: self.cohort, ..Member::new(once.id(), event, id, name, self.offer, now) };
        let consent = Consent { member: member.id, content_note: self.content_note, consent: self.consent, given: now };
        match visitor.app.store.admit(Admission { account, member, consent, invitation: self.invitation }).await? {
            Admitted::Yes if self.account.is_some() => Ok(Redirect::to(&format!("/events/{event}/")).into_response()),
            Admitted::Yes => start_session(visitor, id, recovery, &format!("/events/{event}/{page}")).await,
            Admitted::NameTaken => Err(Refusal::conflict("error-name-taken")),
            Admitted::LoginTaken => {
                Err(Refusal::in_english("That login is taken. If it is yours, sign in and open this link again."))
            }
            Admitted::InvitationUsed => Err(SPENT),
            Admitted::Removed => Err(Refusal::conflict("error-removed")),
            Admitted::Full => Err(Refusal::conflict("error-limit")),
        }
    }
}

/// The code's length is what defeats guessing. The limit only stops one browser from trying for ever.
async fn find_code(visitor: &Visitor, typed: &str) -> Handled<JoinCode> {
    match visitor.app.store.join_code(secret::tidy(typed)).await? {
        Some(code) => Ok(code),
        None => {
            Limit::GUESSES.take(&visitor.app, &visitor.token).await?;
            Err(Refusal::new(StatusCode::NOT_FOUND, "error-code"))
        }
    }
}

async fn door_of_code(visitor: &Visitor, typed: &str) -> Handled<Door> {
    let code = find_code(visitor, typed).await?;
    let door = Door::open(visitor, code.event, Grant { role: Role::Participant, scope: None }, None).await?;
    Ok(Door { cohort: Some(code.cohort).filter(|name| !name.is_empty()), ..door })
}

pub async fn enter_code(visitor: Visitor, Posted(form, _): Posted<Code>) -> Handled {
    // People paste the whole link here too.
    let code =
        find_code(&visitor, form.code.trim().trim_end_matches('/').rsplit('/').next().unwrap_or_default()).await?;
    Ok(Redirect::to(&format!("/join/{}", secret::grouped(&code.code))).into_response())
}

pub async fn by_code(visitor: Visitor, Path(code): Path<String>) -> Handled {
    door_of_code(&visitor, &code).await?.show(&visitor)
}

pub async fn join(visitor: Visitor, Path(code): Path<String>, Posted(form, once): Posted<Joining>) -> Handled {
    door_of_code(&visitor, &code).await?.enter(&visitor, form, once).await
}

async fn find_invitation(visitor: &Visitor, token: &str) -> Handled<Invitation> {
    visitor.app.store.invitation(secret::hashed(token)).await?.ok_or(SPENT)
}

pub async fn by_invitation(visitor: Visitor, Path(token): Path<String>) -> Handled {
    let Invitation { token, event, offer, used_by, .. } = find_invitation(&visitor, &token).await?;
    match event {
        _ if used_by.is_some() && used_by == visitor.account.as_ref().map(|account| account.id) => {
            Ok(Redirect::to("/").into_response())
        }
        _ if used_by.is_some() => Err(SPENT),
        Some(event) => Door::open(&visitor, event, offer, Some(token)).await?.show(&visitor),
        None => show(&SetupPage { page: visitor.english_page("Set up emic") }),
    }
}

pub async fn accept(visitor: Visitor, Path(token): Path<String>, Posted(form, once): Posted<Joining>) -> Handled {
    let Invitation { token, event, offer, .. } = find_invitation(&visitor, &token).await?;
    if let Some(event) = event {
        return Door::open(&visitor, event, offer, Some(token)).await?.enter(&visitor, form, once).await;
    }
    let account = organiser_account(once.id(), &form.login, &form.password, true).await.map_err(Refusal::of_input)?;
    match visitor.app.store.add_host(&account, Some(token)).await? {
        true => start_session(&visitor, account.id, Recovery::Keep, "/new-event").await,
        false => Err(Refusal::in_english("This link has been used, or that login is taken.")),
    }
}
