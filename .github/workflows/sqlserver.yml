name: SQL Server

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  system-tests:
    name: SQL Server ${{ matrix.version }}
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        version: [2019, 2022]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 25
          cache: maven
      # Running the image accepts Microsoft's licence for the Developer edition.
      - run: >-
          ./mvnw -B -Psqlserver -pl src/test -am verify
          '-Dtest=dev/tailrace/system/**/*Test'
          -Dsqlserver.image=mcr.microsoft.com/mssql/server:${{ matrix.version }}-latest
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: logs-sqlserver-${{ matrix.version }}
          path: |
            src/test/target/surefire-reports
            src/test/target/logs
