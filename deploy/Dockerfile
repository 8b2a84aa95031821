# From the repository's root: docker build -f deploy/Dockerfile -t celadon:0.1.0 .
FROM rust:1.95-trixie AS build
WORKDIR /src
COPY . .
RUN cargo build --locked --profile dist --bin celadon

FROM gcr.io/distroless/cc-debian13:nonroot
COPY --from=build /src/target/dist/celadon /usr/local/bin/celadon
# A number, so that the kubelet can tell that it is not root.
USER 65532:65532
EXPOSE 8443 8080
ENTRYPOINT ["/usr/local/bin/celadon"]
