# Tailrace with a throwaway SQL Server, reachable from this machine only. See docs/kubernetes.md.
# Running it accepts Microsoft's licence for the Developer edition.
name: tailrace

services:
  sqlserver:
    image: mcr.microsoft.com/mssql/server:2022-latest
    platform: linux/amd64
    environment:
      ACCEPT_EULA: "Y"
      MSSQL_PID: Developer
      MSSQL_AGENT_ENABLED: "true" # Agent runs the capture job.
      MSSQL_SA_PASSWORD: &sa ${SA_PASSWORD:?Set SA_PASSWORD and READER_PASSWORD in a file named .env}
      SQLCMDPASSWORD: *sa
    ports:
      - 127.0.0.1:1433:1433
    healthcheck:
      test: [CMD, /opt/mssql-tools18/bin/sqlcmd, -C, -b, -U, sa, -Q, SELECT 1]
      interval: 5s
      retries: 60

  setup:
    image: mcr.microsoft.com/mssql/server:2022-latest
    platform: linux/amd64
    depends_on:
      sqlserver:
        condition: service_healthy
    environment:
      SQLCMDPASSWORD: *sa
      READER_PASSWORD: &reader ${READER_PASSWORD:?Set SA_PASSWORD and READER_PASSWORD in a file named .env}
    volumes:
      - ./k8s/overlays/trial/shop.sql:/setup/shop.sql:ro
    # Enabling a table fails while Agent is still starting.
    entrypoint:
      - /bin/sh
      - -c
      - for try in $$(seq 20); do /opt/mssql-tools18/bin/sqlcmd -C -b -S sqlserver -U sa -i /setup/shop.sql && exit; sleep 5; done; exit 1

  tailrace:
    build: .
    depends_on:
      setup:
        condition: service_completed_successfully
    environment:
      TAILRACE_SOURCES_SHOP_URL: sqlserver://sqlserver:1433/shop
      TAILRACE_SOURCES_SHOP_USERNAME: tailrace
      TAILRACE_SOURCES_SHOP_PASSWORD: *reader
      TAILRACE_SOURCES_SHOP_TLS: trust # The certificate that SQL Server makes for itself names no host.
      TAILRACE_ALLOW_UNAUTHENTICATED: "true"
    ports:
      - 127.0.0.1:9000:9000
    mem_limit: 1g
    read_only: true
    volumes:
      - /tmp
    cap_drop: [ALL]
