FROM --platform=$BUILDPLATFORM maven:3.10-eclipse-temurin-25 AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/root/.m2 mvn -B -q -Dfast -DskipTests -pl service,cli -am package
RUN mkdir /tailrace && tar -xzf "$(packaging/archive)" -C /tailrace --strip-components=1

FROM eclipse-temurin:25-jre
COPY --from=build /tailrace /opt/tailrace
# The service refuses this address until callers are configured, or tailrace.allow-unauthenticated is set.
# Half the memory is heap, since the drivers and gRPC keep their buffers outside it.
ENV PATH=/opt/tailrace/bin:$PATH \
    QUARKUS_HTTP_HOST=0.0.0.0 \
    QUARKUS_LOG_CONSOLE_JSON_ENABLED=true \
    JAVA_OPTS=-XX:MaxRAMPercentage=50
USER 10001:10001
WORKDIR /opt/tailrace
EXPOSE 9000
CMD ["tailrace-service"]
