# From the repository's root: docker build -f deploy/Dockerfile -t celadon:0.1.0 .
FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
RUN CARGO_PROFILE_RELEASE_STRIP=true cargo build --locked --release --bin celadon

FROM gcr.io/distroless/cc-debian12:nonroot
COPY --from=build /src/target/release/celadon /usr/local/bin/celadon
USER 65532:65532
EXPOSE 8443 8080
ENTRYPOINT ["/usr/local/bin/celadon"]
