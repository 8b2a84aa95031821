//! Lists objects in pages, for commands that read a cluster once. It blocks, and any thread may call it.
//!
//! An expired list goes on as `tools/pager/pager.go` of kubernetes/client-go v1.34 and the API's own documentation
//! of `continue` describe.

use std::cell::Cell;

use futures_util::TryFutureExt;
use kube::api::{ApiResource, DynamicObject, ListParams};
use kube::core::Request;
use kube::{Client, Resource};
use tokio::runtime::{Builder, Runtime};

use super::{Connection, Error, retry};
use crate::document::value::{Document, Value, json};

/// Objects range from a hundred bytes to a megabyte, so a page's length follows from the sizes in the last.
const PAGE_BYTES: usize = 256 << 10;
const FIRST_PAGE: usize = 10;
const LONGEST_PAGE: usize = 500;
/// A list that expires this often without a new object in between is given up.
const MOST_EXPIRIES: usize = 5;

pub struct Reader {
    pub client: Client,
    runtime: Runtime,
}

#[derive(Clone)]
pub struct Query {
    pub resource: ApiResource,
    pub namespace: Option<String>,
    pub selectors: ListParams,
    pub only_metadata: bool,
}

impl Query {
    pub fn new(resource: ApiResource, namespace: Option<&str>) -> Self {
        Self {
            resource,
            namespace: namespace.map(str::to_owned),
            selectors: ListParams::default(),
            only_metadata: false,
        }
    }

    /// As RBAC and kubectl name it, such as `deployments.apps`.
    pub fn name(&self) -> String {
        let ApiResource { group, plural, .. } = &self.resource;
        if group.is_empty() { plural.clone() } else { format!("{plural}.{group}") }
    }
}

pub fn resource(api_version: &str, kind: &str, plural: &str) -> ApiResource {
    let (group, version) = crate::kubernetes::schema::split_api_version(api_version);
    let [group, version, api_version, kind, plural] = [group, version, api_version, kind, plural].map(str::to_owned);
    ApiResource { group, version, api_version, kind, plural }
}

impl Reader {
    pub fn connect(connection: Connection) -> Result<Self, Error> {
        let runtime = Builder::new_current_thread().enable_all().build().map_err(|it| Error::Config(it.to_string()))?;
        Ok(Self { client: runtime.block_on(connection.client())?, runtime })
    }

    pub fn wait<T>(&self, future: impl Future<Output = T>) -> T {
        self.runtime.block_on(future)
    }

    /// Each page is a list of objects, with their types. An error is the last item.
    pub fn pages(&self, query: Query) -> Pages<'_> {
        Pages {
            reader: self,
            query,
            limit: FIRST_PAGE,
            token: Some(String::new()),
            last_key: String::new(),
            has_restarted: false,
            expiries: 0,
        }
    }

    /// Calls `visit` with each object.
    pub fn each(&self, query: Query, mut visit: impl FnMut(Value<'_>)) -> Result<(), Error> {
        self.pages(query)
            .try_for_each(|page| page.map(|page| page.value().items().iter().copied().for_each(&mut visit)))
    }

    /// The JSON at a path that is safe in a URL as it is.
    pub fn get(&self, path: &str) -> Result<Document, Error> {
        let request = http::Request::get(path).body(Vec::new()).map_err(unusable)?;
        let text = self.wait(retry(|| self.client.request_text(request.clone())))?;
        Document::try_build(|arena| json::parse(arena, arena.alloc_str(&text).as_bytes()).map_err(unusable))
    }
}

fn unusable(cause: impl ToString) -> Error {
    Error::Unusable(cause.to_string())
}

pub struct Pages<'r> {
    reader: &'r Reader,
    query: Query,
    limit: usize,
    /// Empty for the first page, and `None` after the last.
    token: Option<String>,
    /// Lists are in order of this, so one that starts over can leave out what it has given.
    last_key: String,
    has_restarted: bool,
    expiries: usize,
}

impl Iterator for Pages<'_> {
    type Item = Result<Document, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let token = self.token.take()?;
        Some(self.fetch(token).and_then(|text| self.parse(&text)))
    }
}

impl Pages<'_> {
    fn fetch(&mut self, mut token: String) -> Result<String, Error> {
        let Query { resource, namespace, selectors, only_metadata } = &self.query;
        let collection = Request::new(DynamicObject::url_path(resource, namespace.as_deref()));
        loop {
            let continue_token = Some(token).filter(|token| !token.is_empty());
            let parameters = ListParams { limit: self.limit.try_into().ok(), continue_token, ..selectors.clone() };
            let request =
                if *only_metadata { collection.list_metadata(&parameters) } else { collection.list(&parameters) };
            let (request, offered) = (request.map_err(unusable)?, Cell::new(None));
            // With a 410, the API server offers a token that goes on from the same key, at a later revision.
            let keep_offer = |error: &kube::Error| {
                if let kube::Error::Api(status) = error {
                    offered.set(status.metadata.clone().and_then(|metadata| metadata.continue_));
                }
            };
            let send = || self.reader.client.request_text(request.clone()).inspect_err(keep_offer);
            match self.reader.wait(retry(send)) {
                Err(Error::Refused { code: 410, .. }) if self.expiries < MOST_EXPIRIES => {
                    token = offered.take().unwrap_or_default();
                    self.expiries += 1;
                    self.has_restarted |= token.is_empty();
                }
                reply => return reply,
            }
        }
    }

    fn parse(&mut self, text: &str) -> Result<Document, Error> {
        let key = |item: &Value<'_>| ["namespace", "name"].map(|key| item.text_at(&["metadata", key])).join("/");
        Document::try_build(|arena| {
            let list = json::parse(arena, arena.alloc_str(text).as_bytes()).map_err(unusable)?;
            let items = list.get("items").ok_or_else(|| unusable("it is not a list"))?.items();
            self.token = Some(list.text_at(&["metadata", "continue"]).to_owned()).filter(|token| !token.is_empty());
            self.limit = (PAGE_BYTES * items.len() / text.len()).clamp(1, LONGEST_PAGE).min(self.limit * 8);
            let (_, fresh) =
                items.split_at(items.partition_point(|item| self.has_restarted && key(item) <= self.last_key));
            fresh.last().into_iter().for_each(|last| (self.last_key, self.expiries) = (key(last), 0));
            // The items of a built-in kind's list do not repeat their type.
            let [api_version, kind] =
                [&self.query.resource.api_version, &self.query.resource.kind].map(|it| Value::string(arena, it));
            Ok(Value::list(
                arena,
                fresh.iter().map(|item| item.with(arena, &["apiVersion"], api_version).with(arena, &["kind"], kind)),
            ))
        })
    }
}
