//! Which proxy leads to an API server. It is kubectl's choice, which `http/httpproxy/proxy.go` in golang.org/x/net makes.

use std::net::IpAddr;

use http::Uri;
pub use hyper_util::client::proxy::matcher::Intercept as Proxy;
use hyper_util::client::proxy::matcher::Matcher;

/// The kubeconfig's `proxy-url` always applies. The environment's proxy spares loopback, and what `NO_PROXY` lists.
pub fn choose(
    server: &Uri,
    proxy_url: Option<&str>,
    environment: impl Fn(&str) -> Option<String>,
) -> Result<Option<Proxy>, String> {
    if let Some(url) = proxy_url.filter(|url| !url.is_empty()) {
        return parse("proxy-url", url, server).map(Some);
    }
    let variable =
        |name: &str| [name, &name.to_lowercase()].into_iter().filter_map(&environment).find(|it| !it.is_empty());
    let name = if server.scheme_str() == Some("http") { "HTTP_PROXY" } else { "HTTPS_PROXY" };
    let url = variable(name).filter(|_| !is_spared(server, &variable("NO_PROXY").unwrap_or_default()));
    url.map(|url| parse(name, &url, server)).transpose()
}

/// The error leaves out the URL, which may hold a password.
fn parse(source: &str, url: &str, server: &Uri) -> Result<Proxy, String> {
    let proxy = Matcher::builder().all(url).build().intercept(server);
    let proxy = proxy.filter(|proxy| !matches!(proxy.uri().scheme_str(), Some("socks4" | "socks4a")));
    proxy.ok_or_else(|| format!("{source} is not the URL of an http, https or socks5 proxy"))
}

fn is_spared(server: &Uri, no_proxy: &str) -> bool {
    let host = server.host().unwrap_or_default().trim_matches(['[', ']']);
    if host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback()) {
        return true;
    }
    // Go also takes `host:port` and `*.domain`, which the matcher does not.
    let port = format!(":{}", server.port_u16().unwrap_or(if server.scheme_str() == Some("http") { 80 } else { 443 }));
    no_proxy.split(',').map(str::trim).any(|entry| {
        let plain = entry.strip_suffix(&port).unwrap_or(entry).trim_start_matches('*').trim_matches(['[', ']']);
        entry == "*" || Matcher::builder().all("proxy").no(plain).build().intercept(server).is_none()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(server: &str, proxy_url: Option<&str>, variables: &[(&str, &str)]) -> Result<Option<String>, String> {
        let environment = |name: &str| variables.iter().find(|it| it.0 == name).map(|it| it.1.to_owned());
        Ok(choose(&server.parse().unwrap(), proxy_url, environment)?.map(|proxy| proxy.uri().to_string()))
    }

    #[test]
    fn no_proxy_is_read_as_kubectl_reads_it() {
        for (server, no_proxy, is_direct) in [
            ("https://api.corp.example:6443", "", false),
            ("https://api.corp.example:6443", "corp.example", true),
            ("https://api.corp.example:6443", ",other.example, .corp.example,", true),
            ("https://api.corp.example:6443", "*.CORP.example", true),
            ("https://api.corp.example:6443", "api.corp.example:6443", true),
            ("https://api.corp.example:6443", "api.corp.example:443,rp.example,<local>", false),
            ("https://192.0.2.1", "192.0.2.0/24", true),
            ("https://192.0.2.1", "192.0.2.1:443", true),
            ("https://192.0.2.1", "*", true),
            ("https://192.0.2.1", "192.0.2.10", false),
            ("https://[2001:db8::1]:6443", "[2001:db8::1]:6443", true),
            ("https://127.0.0.1:6443", "", true),
            ("https://localhost:6443", "", true),
        ] {
            let proxy = chosen(server, None, &[("https_proxy", "proxy.example:3128"), ("NO_PROXY", no_proxy)]);
            assert_eq!(proxy, Ok((!is_direct).then(|| "http://proxy.example:3128/".into())), "{server} {no_proxy}");
        }
    }

    #[test]
    fn the_kubeconfig_s_proxy_always_applies_and_a_bad_one_is_not_quoted() {
        let own = chosen("https://127.0.0.1", Some("socks5://localhost:1080"), &[("NO_PROXY", "*")]);
        assert_eq!(own, Ok(Some("socks5://localhost:1080/".into())));
        let bad = chosen("https://a.example", None, &[("HTTPS_PROXY", "ftp://me:secret@proxy.example")]).unwrap_err();
        assert!(bad.starts_with("HTTPS_PROXY") && !bad.contains("secret"), "{bad}");
    }
}
