-- A database with one captured table, and a login that can only read it. For sqlcmd; safe to run again.
IF DB_ID('shop') IS NULL CREATE DATABASE shop;
GO
IF NOT EXISTS (SELECT 1 FROM sys.server_principals WHERE name = 'tailrace')
    CREATE LOGIN tailrace WITH PASSWORD = '$(READER_PASSWORD)';
GO
USE shop;
GO
IF NOT EXISTS (SELECT 1 FROM sys.databases WHERE name = 'shop' AND is_cdc_enabled = 1) EXEC sys.sp_cdc_enable_db;
IF OBJECT_ID('dbo.Boat') IS NULL CREATE TABLE dbo.Boat (Id int PRIMARY KEY, Name nvarchar(100), Price money);
GO
IF OBJECT_ID('cdc.dbo_Boat_CT') IS NULL
    EXEC sys.sp_cdc_enable_table @source_schema = 'dbo', @source_name = 'Boat', @role_name = NULL;
GO
IF NOT EXISTS (SELECT 1 FROM sys.database_principals WHERE name = 'tailrace') CREATE USER tailrace FOR LOGIN tailrace;
GO
GRANT SELECT ON SCHEMA::cdc TO tailrace;
GRANT SELECT ON SCHEMA::dbo TO tailrace;
GRANT VIEW DATABASE STATE TO tailrace;
IF NOT EXISTS (SELECT 1 FROM dbo.Boat) INSERT dbo.Boat VALUES (1, N'Dinghy', 950), (2, N'Sloop', 18500);
GO
