-- A dump of a file written in format 1. Never regenerate it: later releases must still open it.
BEGIN TRANSACTION;
CREATE TABLE counters_cells (
  key TEXT NOT NULL PRIMARY KEY,
  format INTEGER NOT NULL,
  epoch INTEGER NOT NULL,
  value INTEGER NOT NULL,
  attributes TEXT NOT NULL,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL,
  expires_at TEXT,
  receipts TEXT NOT NULL
);
INSERT INTO "counters_cells" VALUES('recorded/long/-/orders',1,8847506752938213023,106,'','2026-12-25T12:00:00Z','2026-12-25T12:00:00Z',NULL,'0 4635510206504186839:1798200000000001:105');
INSERT INTO "counters_cells" VALUES('recorded/sequence/-/ids',1,8967981733693629448,10,'','2026-12-25T12:00:00Z','2026-12-25T12:00:00Z',NULL,'0 4635510206504186839:1798200000000002:0');
INSERT INTO "counters_cells" VALUES('recorded/sharded/-/views',1,6735574499437695976,4,'opened=16&resets=0&ring=16&status=AVAILABLE&term=0','2026-12-25T12:00:00Z','2026-12-25T12:00:00Z',NULL,'0 4635510206504186839:1798200000000003:4');
INSERT INTO "counters_cells" VALUES('recorded/shard/5d7991521529d3e8-0.15/views',1,1296978151368599204,3,'','2026-12-25T12:00:00Z','2026-12-25T12:00:00Z',NULL,'0 4635510206504186839:1798200000000004:0');
INSERT INTO "counters_cells" VALUES('recorded/shard/5d7991521529d3e8-0.2/views',1,2185627734188266610,7,'','2026-12-25T12:00:00Z','2026-12-25T12:00:00Z',NULL,'0 4635510206504186839:1798200000000005:0');
INSERT INTO "counters_cells" VALUES('recorded/latch/default/job é',1,1930004955904620815,1,'count=3&creator=c8586a6f7dbd5c76&expire-after-ms=86400000&home=default&sites=default&type=count-down','2026-12-25T12:00:00Z','2026-12-25T12:00:00Z','2026-12-26T12:00:00Z','0 4635510206504186839:1798200000000007:2');
INSERT INTO "counters_cells" VALUES('recorded/latch/default/crawl',1,8091390952424498093,1,'count=0&creator=ad72f2842e238d6a&home=default&sites=default&type=up-down','2026-12-25T12:00:00Z','2026-12-25T12:00:00Z',NULL,'0 4635510206504186839:1798200000000011:2');
INSERT INTO "counters_cells" VALUES('recorded/latch/default/failed',1,4991956547179263397,1,'aborted=disk+%26+fan&count=1&creator=ceadffdb5c5515c1&home=default&sites=default&type=count-down','2026-12-25T12:00:00Z','2026-12-25T12:00:00Z',NULL,'0 4635510206504186839:1798200000000012:1');
CREATE TABLE counters_marks (
  key TEXT NOT NULL,
  epoch INTEGER NOT NULL,
  name TEXT NOT NULL,
  delta INTEGER NOT NULL,
  result INTEGER,
  expires_at TEXT,
  PRIMARY KEY (key, epoch, name)
) WITHOUT ROWID;
INSERT INTO "counters_marks" VALUES('recorded/latch/default/crawl',8091390952424498093,'finished/x',-1,NULL,NULL);
INSERT INTO "counters_marks" VALUES('recorded/latch/default/crawl',8091390952424498093,'started/x',1,NULL,NULL);
INSERT INTO "counters_marks" VALUES('recorded/latch/default/crawl',8091390952424498093,'started/y',1,NULL,NULL);
INSERT INTO "counters_marks" VALUES('recorded/latch/default/job é',1930004955904620815,'finished/a',-1,NULL,NULL);
INSERT INTO "counters_marks" VALUES('recorded/latch/default/job é',1930004955904620815,'finished/b',-1,NULL,NULL);
INSERT INTO "counters_marks" VALUES('recorded/long/-/orders',8847506752938213023,'request-1',5,105,'2026-12-26T12:00:00Z');
INSERT INTO "counters_marks" VALUES('recorded/shard/5d7991521529d3e8-0.15/views',1296978151368599204,'visit-1',3,NULL,'2026-12-26T12:00:00Z');
COMMIT;
