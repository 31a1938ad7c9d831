CREATE TABLE tailrace.archive_counter (id int NOT NULL PRIMARY KEY, last_id bigint NOT NULL);

INSERT INTO tailrace.archive_counter (id, last_id) VALUES (1, 0);

CREATE TABLE tailrace.archive_coverage (
  id bigint NOT NULL PRIMARY KEY,
  source nvarchar(128) NOT NULL,
  table_name nvarchar(520) NOT NULL,
  table_id int NOT NULL,
  key_collations nvarchar(max) NOT NULL,
  table_schema varbinary(max) NOT NULL,
  column_names nvarchar(max) NOT NULL,
  left_out_columns nvarchar(max) NOT NULL,
  operations varchar(30) NOT NULL,
  only_changed bit NOT NULL,
  from_lsn binary(10) NOT NULL,
  from_time datetime2(3) NOT NULL,
  to_lsn binary(10) NOT NULL,
  to_time datetime2(3) NOT NULL,
  position varchar(max) NOT NULL,
  gap_before nvarchar(400) NOT NULL,
  purged bit NOT NULL);

CREATE INDEX archive_coverage_by_table ON tailrace.archive_coverage (source, table_name);

CREATE TABLE tailrace.archive (
  coverage_id bigint NOT NULL,
  sequence binary(25) NOT NULL,
  source nvarchar(128) NOT NULL,
  table_name nvarchar(520) NOT NULL,
  row_key nvarchar(max) NOT NULL,
  key_hash binary(16) NOT NULL,
  operation varchar(6) NOT NULL,
  commit_time datetime2(3) NOT NULL,
  lsn binary(10) NOT NULL,
  changed_columns nvarchar(max) NULL,
  before_values nvarchar(max) NULL,
  after_values nvarchar(max) NULL,
  PRIMARY KEY (coverage_id, sequence));

CREATE INDEX archive_by_key ON tailrace.archive (key_hash, coverage_id, sequence);

CREATE INDEX archive_by_time ON tailrace.archive (coverage_id, commit_time);

CREATE TABLE tailrace.archive_values (
  id bigint IDENTITY NOT NULL PRIMARY KEY,
  source nvarchar(128) NOT NULL,
  table_name nvarchar(520) NOT NULL,
  table_id int NOT NULL,
  coverage_id bigint NULL,
  sequence binary(25) NULL,
  key_hash binary(16) NULL,
  commit_time datetime2(3) NULL,
  value_id int NOT NULL,
  start bigint NOT NULL,
  data varbinary(max) NOT NULL);

CREATE INDEX archive_values_by_change ON tailrace.archive_values (coverage_id, sequence, value_id, start);

CREATE INDEX archive_values_by_key ON tailrace.archive_values (key_hash, coverage_id);

CREATE INDEX archive_values_by_time ON tailrace.archive_values (coverage_id, commit_time);

CREATE TABLE tailrace.archive_erasures (
  id bigint IDENTITY NOT NULL PRIMARY KEY,
  source nvarchar(128) NOT NULL,
  table_name nvarchar(520) NOT NULL,
  table_id int NOT NULL,
  capture_instance nvarchar(128) NOT NULL,
  key_hash binary(16) NOT NULL,
  erased_through datetime2(3) NOT NULL,
  erased_by nvarchar(400) NOT NULL,
  removed_changes bigint NOT NULL);

CREATE INDEX archive_erasures_by_time ON tailrace.archive_erasures (source, erased_through);

CREATE INDEX archive_erasures_by_key ON tailrace.archive_erasures (key_hash);
