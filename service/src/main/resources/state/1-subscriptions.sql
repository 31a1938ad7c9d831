CREATE TABLE tailrace.subscriptions (
  name varchar(100) NOT NULL PRIMARY KEY,
  owner nvarchar(400) NOT NULL,
  definition varbinary(max) NOT NULL,
  version bigint NOT NULL);

CREATE TABLE tailrace.leases (
  name varchar(200) NOT NULL,
  part int NOT NULL,
  start varbinary(max) NOT NULL,
  token bigint NOT NULL,
  worker nvarchar(100) COLLATE Latin1_General_BIN2 NULL,
  expires datetime2(3) NULL,
  claimed_in bigint NOT NULL DEFAULT 0,
  PRIMARY KEY (name, part));

CREATE TABLE tailrace.workers (
  name varchar(200) NOT NULL,
  worker nvarchar(100) COLLATE Latin1_General_BIN2 NOT NULL,
  expires datetime2(3) NOT NULL,
  PRIMARY KEY (name, worker));
