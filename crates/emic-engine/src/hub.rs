//! Downloads from the Hugging Face hub into its usual cache.
//!
//! The light releases of `hf-hub` learn a file's commit from a ranged GET, where mirrors give it only on HEAD,
//! and they have no time-out. So that crate supplies the cache's layout, and the transfer is here.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use emic_core::model::{Downloads, LoadProgress};
use emic_core::{Error, Result, is_this_machine, root_cause};
use hf_hub::{Cache, Repo, RepoType};
use reqwest::{Client, Method, RequestBuilder, StatusCode, Url, redirect};

const ATTEMPTS: u32 = 3;

/// One model on the hub.
pub struct Hub {
    id: String,
    revision: String,
    /// Its absence is a fault only once a file is wanted, since a server holds an embedder that it may never use.
    cache: Option<Cache>,
    /// Where every file comes from: the commit that the cache has for the revision, else the first that the hub names.
    commit: OnceLock<String>,
}

enum Broken {
    Network(reqwest::Error),
    Disk(io::Error),
    NoCommit,
}

impl From<reqwest::Error> for Broken {
    fn from(cause: reqwest::Error) -> Self {
        Self::Network(cause)
    }
}

impl From<io::Error> for Broken {
    fn from(cause: io::Error) -> Self {
        Self::Disk(cause)
    }
}

impl Hub {
    pub fn new(id: &str, revision: Option<&str>) -> Self {
        let cache = variable("HF_HUB_CACHE").map(|path| Cache::new(path.into())).or_else(usual_cache);
        let hub = Self { id: id.into(), revision: revision.unwrap_or("main").into(), cache, commit: OnceLock::new() };
        let known = hub.folder().and_then(|folder| fs::read_to_string(folder.join("refs").join(&hub.revision)).ok());
        // Other programs keep no reference to a revision that is itself a commit.
        let known = known.or((hub.revision.len() == 40).then(|| hub.revision.clone()));
        let known = known.map(|commit| commit.trim().to_owned()).filter(|commit| is_commit(commit));
        Self { commit: known.map_or_else(OnceLock::new, OnceLock::from), ..hub }
    }

    pub fn commit(&self) -> Option<&str> {
        self.commit.get().map(String::as_str)
    }

    fn repo(&self) -> Repo {
        Repo::with_revision(self.id.clone(), RepoType::Model, self.revision.clone())
    }

    fn folder(&self) -> Option<PathBuf> {
        Some(self.cache.as_ref()?.path().join(self.repo().folder_name()))
    }

    /// Where the cache keeps a file, under `snapshots`, or notes that there is none, under `.no_exist`.
    fn path(&self, under: &str, name: &str) -> Option<PathBuf> {
        Some(self.folder()?.join(under).join(self.commit()?).join(name))
    }

    pub fn cached(&self, name: &str) -> Option<PathBuf> {
        self.path("snapshots", name).filter(|path| path.is_file())
    }

    /// `None` if the hub has no such file to give.
    pub async fn size(&self, name: &str) -> Result<Option<u64>> {
        self.patiently(name, || self.look_up(name)).await
    }

    /// The path of the downloaded file, or `None` if the hub has none to give.
    pub async fn download(&self, name: &str, downloads: &Downloads) -> Result<Option<PathBuf>> {
        self.patiently(name, || self.transfer(name, downloads)).await
    }

    async fn patiently<T, F>(&self, name: &str, attempt: impl Fn() -> F) -> Result<Option<T>>
    where
        F: Future<Output = Result<Option<T>, Broken>>,
    {
        let cache = self.cache.as_ref().ok_or_else(|| {
            Error::new("there is no home folder to keep its files in")
                .hint("set HF_HOME to a folder for downloaded models")
        })?;
        let failed = |cause: &str| {
            Error::new(format!("cannot download {name}: {cause}"))
                .hint("check the network and run the command again, or use a model in a folder: local/<folder>")
        };
        if self.path(".no_exist", name).is_some_and(|note| note.exists()) {
            return Ok(None);
        }
        if variable("HF_HUB_OFFLINE").is_some_and(|value| ["1", "ON", "YES", "TRUE"].contains(&&*value.to_uppercase()))
        {
            return Err(failed("it is not in the cache, and HF_HUB_OFFLINE is set"));
        }
        let mut made = 1;
        loop {
            match attempt().await {
                Ok(found) => return Ok(found),
                Err(Broken::Network(_)) if made < ATTEMPTS => made += 1,
                Err(Broken::Network(cause)) => return Err(failed(&root_cause(&cause.without_url()))),
                Err(Broken::NoCommit) => return Err(failed("the server does not answer as the hub does")),
                Err(Broken::Disk(cause)) => return Err(Error::file("write to", cache.path(), &cause)),
            }
        }
    }

    /// reqwest drops the token when a redirect leaves the host.
    fn request(&self, method: Method, name: &str, redirects: redirect::Policy) -> reqwest::Result<RequestBuilder> {
        let endpoint = variable("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into());
        let revision = self.commit().unwrap_or(&self.revision).replace('/', "%2F");
        let url = format!("{}/{}/resolve/{revision}/{name}", endpoint.trim_end_matches('/'), self.id);
        let patience = variable("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|seconds| seconds.parse().ok()).unwrap_or(20);
        let client = Client::builder().redirect(redirects).connect_timeout(Duration::from_secs(10));
        let is_direct = Url::parse(&url).is_ok_and(|url| url.host_str().is_some_and(is_this_machine));
        let client = if is_direct { client.no_proxy() } else { client };
        let request = client.read_timeout(Duration::from_secs(patience)).build()?.request(method, &url);
        let token = variable("HF_TOKEN").or_else(|| usual_cache()?.token());
        Ok(token.into_iter().fold(request, |request, token| request.bearer_auth(token)))
    }

    /// A file's size. The first that is found settles the commit.
    async fn look_up(&self, name: &str) -> Result<Option<u64>, Broken> {
        // The commit is in the hub's answer, and not in that of the store which it sends large files to.
        let within_hub = redirect::Policy::custom(|next| match next.previous() {
            earlier @ [first, ..] if earlier.len() < 10 && first.origin() == next.url().origin() => next.follow(),
            _ => next.stop(),
        });
        let about = self.request(Method::HEAD, name, within_hub)?.send().await?;
        if about.status() == StatusCode::NOT_FOUND
            && let Some(note) = self.path(".no_exist", name).filter(|_| self.cached("config.json").is_some())
        {
            // It only saves asking again, so a cache that cannot be written to is no fault.
            let _ = create_parent(&note).and_then(|()| fs::write(&note, ""));
        }
        if matches!(about.status(), StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN | StatusCode::NOT_FOUND) {
            return Ok(None);
        }
        let about = about.error_for_status()?;
        let header = |name: &str| about.headers().get(name).and_then(|value| value.to_str().ok());
        if self.commit().is_none()
            && let Some(cache) = &self.cache
        {
            let commit = header("x-repo-commit").filter(|commit| is_commit(commit)).ok_or(Broken::NoCommit)?;
            cache.repo(self.repo()).create_ref(self.commit.get_or_init(|| commit.to_owned()))?;
        }
        let size = header("x-linked-size").or(header("content-length").filter(|_| about.status().is_success()));
        Ok(Some(size.and_then(|size| size.parse().ok()).unwrap_or(0)))
    }

    async fn transfer(&self, name: &str, downloads: &Downloads) -> Result<Option<PathBuf>, Broken> {
        let Some(path) = self.look_up(name).await?.and(self.path("snapshots", name)) else { return Ok(None) };
        let partial = path.with_added_extension("incomplete");
        create_parent(&path)?;
        // Windows will neither lock nor shorten a file that is open only for appending.
        let mut file = OpenOptions::new().create(true).write(true).truncate(false).open(&partial)?;
        // Another process may be fetching the same file, and then there is nothing left to do.
        lock(&file).await?;
        if path.exists() {
            let _ = fs::remove_file(&partial);
            return Ok(Some(path));
        }
        // The last byte is fetched again, so that the range is never empty.
        let kept = file.metadata()?.len().saturating_sub(1);
        let get = self.request(Method::GET, name, redirect::Policy::default())?;
        let get = if kept > 0 { get.header("range", format!("bytes={kept}-")) } else { get };
        let mut body = get.send().await?.error_for_status()?;
        let kept = if body.status() == StatusCode::PARTIAL_CONTENT { kept } else { 0 };
        file.set_len(kept)?;
        file.seek(io::SeekFrom::End(0))?;
        downloads(LoadProgress::Started { file: name, bytes: body.content_length().unwrap_or(0) });
        while let Some(chunk) = body.chunk().await? {
            file.write_all(&chunk)?;
            downloads(LoadProgress::Received { bytes: chunk.len() as u64 });
        }
        file.sync_all()?;
        fs::rename(&partial, &path)?;
        Ok(Some(path))
    }
}

/// As `Cache::from_env`, which panics where there is no home folder.
fn usual_cache() -> Option<Cache> {
    let in_home = || Some(std::env::home_dir()?.join(".cache").join("huggingface"));
    Some(Cache::new(variable("HF_HOME").map(PathBuf::from).or_else(in_home)?.join("hub")))
}

/// The wait can last a whole download, so it holds no thread and ends when it is dropped.
async fn lock(file: &File) -> io::Result<()> {
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(()),
            Err(TryLockError::WouldBlock) => tokio::time::sleep(Duration::from_millis(100)).await,
            Err(TryLockError::Error(cause)) => return Err(cause),
        }
    }
}

fn create_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

fn is_commit(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_hexdigit())
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn with_no_home_folder_a_file_is_refused_in_words() {
        let hub = Hub { cache: None, ..Hub::new("team/model", None) };
        assert_eq!(hub.cached("config.json"), None);
        let refused = hub.patiently("config.json", || async { Ok(Some(())) }).await.unwrap_err();
        assert!(refused.to_string().contains("no home folder"));
    }

    #[tokio::test]
    async fn waiting_for_another_download_leaves_the_thread_free() {
        let path = std::env::temp_dir().join(format!("emic-{}.incomplete", std::process::id()));
        let [theirs, ours] = [(); 2].map(|()| File::create(&path).unwrap());
        theirs.lock().unwrap();
        assert!(tokio::time::timeout(Duration::from_millis(10), lock(&ours)).await.is_err());
        drop(theirs);
        lock(&ours).await.unwrap();
        fs::remove_file(path).unwrap();
    }
}
