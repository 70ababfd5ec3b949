# The image of one service: ingest, rollup or query. From the root of the checkout:
#   docker build -f deploy/Dockerfile --build-arg SERVICE=ingest -t tidemark-ingest .

# The jars run on any processor, so one build serves every service and platform.
FROM --platform=$BUILDPLATFORM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/root/.m2 \
    mvn -B -q package -Dmaven.test.skip -pl ingest-service,rollup-service,query-service -am
RUN mkdir /empty

FROM eclipse-temurin:17-jre
ARG SERVICE
WORKDIR /opt/tidemark
# Libraries seldom change, so they get a layer of their own.
COPY --from=build /source/${SERVICE}-service/target/quarkus-app/lib lib
COPY --from=build /source/${SERVICE}-service/target/quarkus-app/quarkus quarkus
COPY --from=build /source/${SERVICE}-service/target/quarkus-app/app app
COPY --from=build /source/${SERVICE}-service/target/quarkus-app/quarkus-run.jar .
# For the query service's disk cache. A new Docker volume takes its owner from the folder that it is mounted on.
COPY --from=build --chown=10001:10001 /empty /var/cache/tidemark
USER 10001:10001
EXPOSE 8080
ENTRYPOINT ["java", "-jar", "quarkus-run.jar"]
