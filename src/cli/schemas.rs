//! `celadon schemas`: a cluster's schemas, saved for `lint`, `test` and `apply`.

use std::io::{self, Write};

use clap::Args;

use super::cluster_flags::ConnectionFlags;
use super::outcome::{Failure, Outcome, report};
use crate::cluster::{self, Api, Connection};
use crate::document::diagnostic::Diagnostic;
use crate::document::value::{Arena, Document, Value, json};
use crate::kubernetes::schema::{self, split_api_version};

#[derive(Args)]
pub struct Schemas {
    /// Save only this API group; repeatable. `core` is the group of Pods
    #[arg(long, value_name = "GROUP")]
    group: Vec<String>,
    #[command(flatten)]
    connection: ConnectionFlags,
}

/// What was fetched, and a warning for each part that could not be.
#[derive(Default)]
struct Fetched {
    apis: Vec<Api>,
    definitions: Vec<Document>,
    warnings: Vec<Diagnostic>,
}

impl Schemas {
    pub fn run(self) -> Result<Outcome, Failure> {
        let Self { group: groups, connection } = self;
        let unnamed = || Diagnostic::error("no cluster was named").with_help("give --kubeconfig FILE or --in-cluster");
        let connection = connection.connection().ok_or_else(unnamed)?;
        let runtime = crate::server::event_loop().map_err(Failure::message)?;
        let fetched = runtime.block_on(fetch(connection, &groups)).map_err(Failure::message)?;
        report(&fetched.warnings);
        if fetched.apis.is_empty() && fetched.definitions.is_empty() {
            return Err(Failure::message("the cluster has no schema to save"));
        }
        let arena = Arena::new();
        let apis: Result<Vec<_>, _> = fetched.apis.iter().map(|api| api.parse(&arena)).collect();
        let saved = schema::save(&arena, "cluster", apis.map_err(Failure::message)?);
        let items = fetched.definitions.iter().map(|definition| definition.value()).chain([saved]);
        let list = [("apiVersion", "v1".into()), ("kind", "List".into()), ("items", Value::list(&arena, items))];
        writeln!(io::stdout().lock(), "{}", json::to_string(Value::map(&arena, list)))?;
        Ok(Outcome::Success)
    }
}

/// CRDs are saved as they are, since they also say how versions convert, which OpenAPI does not.
async fn fetch(connection: Connection, groups: &[String]) -> Result<Fetched, cluster::Error> {
    let is_wanted =
        |group: &str| groups.is_empty() || groups.iter().any(|it| it == group || (it == "core" && group.is_empty()));
    let (client, mut fetched) = (connection.client().await?, Fetched::default());
    let paths = cluster::api_paths(&client).await?;
    match cluster::definitions(&client, is_wanted).await {
        Ok(definitions) => fetched.definitions = definitions,
        Err(error) => {
            fetched.warnings.push(Diagnostic::warning(format!("custom kinds come from OpenAPI alone: {error}")))
        }
    }
    for api_version in paths.keys() {
        let (group, _) = split_api_version(api_version);
        let is_defined = fetched.definitions.iter().any(|it| it.value().text_at(&["spec", "group"]) == group);
        if is_wanted(group) && !is_defined {
            match Api::fetch(&client, api_version).await {
                Ok(api) => fetched.apis.extend(api),
                Err(error) => fetched.warnings.push(Diagnostic::warning(format!("{api_version} is left out: {error}"))),
            }
        }
    }
    Ok(fetched)
}
