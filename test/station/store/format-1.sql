-- A constructed database of format 1, dumped. Every later release must open it whole, so it never changes.
PRAGMA auto_vacuum = INCREMENTAL;
PRAGMA foreign_keys = OFF;
PRAGMA application_id = 1281454199;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE actions (
  incident INTEGER NOT NULL REFERENCES incidents ON DELETE CASCADE,
  time_seconds REAL NOT NULL,
  action TEXT NOT NULL,
  who TEXT NOT NULL
) STRICT;
INSERT INTO "actions" VALUES(1,1800000003.0,'acknowledged','127.0.0.1');
INSERT INTO "actions" VALUES(1,1800000003.0,'marked true','127.0.0.1');
CREATE TABLE announcements (
  sequence INTEGER PRIMARY KEY AUTOINCREMENT,
  incident INTEGER NOT NULL REFERENCES incidents ON DELETE CASCADE,
  event TEXT NOT NULL,
  body TEXT NOT NULL,
  UNIQUE (incident, event)
) STRICT;
INSERT INTO "announcements" VALUES(1,1,'opened','{"type":"incident","id":"first","state":"open","startSeconds":1800000000,"alertedSeconds":1800000000.5,"endSeconds":1800000010,"score":0.9,"sensors":["thermal","audio"],"tracks":[3],"reasons":["roof track 3","yard track 3"],"witnesses":[{"source":"roof","sensor":"thermal","track":3,"sinceSeconds":1800000000,"lastSeconds":1800000010,"score":0.9},{"source":"yard","sensor":"audio","track":3,"sinceSeconds":1800000000,"lastSeconds":1800000010,"score":0.9}],"isLate":false,"bearings":[{"source":"roof","timeSeconds":1800000009,"azimuthDegrees":40,"deviationDegrees":2}],"media":[]}');
INSERT INTO "announcements" VALUES(2,1,'ended','{"type":"incident","id":"first","state":"ended","startSeconds":1800000000,"alertedSeconds":1800000000.5,"endSeconds":1800000010,"score":0.9,"sensors":["thermal","audio"],"tracks":[3],"reasons":["roof track 3","yard track 3"],"witnesses":[{"source":"roof","sensor":"thermal","track":3,"sinceSeconds":1800000000,"lastSeconds":1800000010,"score":0.9},{"source":"yard","sensor":"audio","track":3,"sinceSeconds":1800000000,"lastSeconds":1800000010,"score":0.9}],"isLate":false,"bearings":[{"source":"roof","timeSeconds":1800000009,"azimuthDegrees":40,"deviationDegrees":2}],"acknowledgedSeconds":1800000003,"media":[]}');
INSERT INTO "announcements" VALUES(3,2,'opened','{"type":"incident","id":"second","state":"open","startSeconds":1800000060,"alertedSeconds":1800000060.5,"endSeconds":1800000070,"score":0.9,"sensors":["thermal"],"tracks":[3],"reasons":["roof track 3"],"witnesses":[{"source":"roof","sensor":"thermal","track":3,"sinceSeconds":1800000060,"lastSeconds":1800000070,"score":0.9}],"isLate":false,"bearings":[],"media":[]}');
CREATE TABLE areas (source TEXT PRIMARY KEY, body TEXT NOT NULL) STRICT;
INSERT INTO "areas" VALUES('roof','[{"kind":"mask","name":"road","points":[{"x":0,"y":1},{"x":1,"y":1},{"x":0.5,"y":0.8}]}]');
CREATE TABLE cursors (receiver TEXT PRIMARY KEY, sequence INTEGER NOT NULL) STRICT;
INSERT INTO "cursors" VALUES('webhook',1);
CREATE TABLE health (
  number INTEGER PRIMARY KEY,
  time_seconds REAL NOT NULL,
  source TEXT NOT NULL,
  status TEXT NOT NULL,
  problem TEXT
) STRICT;
INSERT INTO "health" VALUES(1,1800000000.0,'roof','blind','no frames');
CREATE TABLE incidents (
  number INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  end_seconds REAL NOT NULL,
  is_open INTEGER NOT NULL,
  acknowledged_seconds REAL,
  mark TEXT CHECK (mark IN ('true', 'false')),
  body TEXT NOT NULL
) STRICT;
INSERT INTO "incidents" VALUES(1,'first',1800000010.0,0,1800000003.0,'true','{"type":"incident","id":"first","state":"ended","startSeconds":1800000000,"alertedSeconds":1800000000.5,"endSeconds":1800000010,"score":0.9,"sensors":["thermal","audio"],"tracks":[3],"reasons":["roof track 3","yard track 3"],"witnesses":[{"source":"roof","sensor":"thermal","track":3,"sinceSeconds":1800000000,"lastSeconds":1800000010,"score":0.9},{"source":"yard","sensor":"audio","track":3,"sinceSeconds":1800000000,"lastSeconds":1800000010,"score":0.9}],"isLate":false,"bearings":[{"source":"roof","timeSeconds":1800000009,"azimuthDegrees":40,"deviationDegrees":2}]}');
INSERT INTO "incidents" VALUES(2,'second',1800000070.0,1,NULL,NULL,'{"type":"incident","id":"second","state":"open","startSeconds":1800000060,"alertedSeconds":1800000060.5,"endSeconds":1800000070,"score":0.9,"sensors":["thermal"],"tracks":[3],"reasons":["roof track 3"],"witnesses":[{"source":"roof","sensor":"thermal","track":3,"sinceSeconds":1800000060,"lastSeconds":1800000070,"score":0.9}],"isLate":false,"bearings":[]}');
CREATE TABLE kinds (
  kind INTEGER PRIMARY KEY,
  sensor_bits INTEGER NOT NULL,
  is_open INTEGER NOT NULL,
  is_acknowledged INTEGER NOT NULL,
  mark TEXT NOT NULL,
  score_percent INTEGER NOT NULL,
  UNIQUE (sensor_bits, is_open, is_acknowledged, mark, score_percent)
) STRICT;
INSERT INTO "kinds" VALUES(1,5,1,0,'none',90);
INSERT INTO "kinds" VALUES(2,5,1,1,'none',90);
INSERT INTO "kinds" VALUES(3,5,0,1,'none',90);
INSERT INTO "kinds" VALUES(4,5,0,1,'true',90);
INSERT INTO "kinds" VALUES(5,1,1,0,'none',90);
CREATE TABLE listings (
  source TEXT NOT NULL,
  kind INTEGER NOT NULL,
  start_seconds REAL NOT NULL,
  incident INTEGER NOT NULL REFERENCES incidents ON DELETE CASCADE,
  PRIMARY KEY (source, kind, start_seconds, incident)
) STRICT, WITHOUT ROWID;
INSERT INTO "listings" VALUES('',4,1800000000.0,1);
INSERT INTO "listings" VALUES('roof',4,1800000000.0,1);
INSERT INTO "listings" VALUES('yard',4,1800000000.0,1);
INSERT INTO "listings" VALUES('',5,1800000060.0,2);
INSERT INTO "listings" VALUES('roof',5,1800000060.0,2);
CREATE TABLE media (
  path TEXT NOT NULL UNIQUE,
  incident INTEGER NOT NULL REFERENCES incidents ON DELETE CASCADE,
  kind TEXT NOT NULL,
  start_seconds REAL NOT NULL,
  byte_count INTEGER NOT NULL,
  body TEXT NOT NULL
) STRICT;
INSERT INTO "media" VALUES('media/first/0.mp4',1,'clip',1800000000.0,4,'{"kind":"clip","source":"roof","sensor":"thermal","path":"media/first/0.mp4","byteCount":4,"startSeconds":1800000000,"picture":{"width":640,"height":512}}');
CREATE TABLE media_total (byte_count INTEGER NOT NULL) STRICT;
INSERT INTO "media_total" VALUES(4);
CREATE TABLE sessions (digest TEXT PRIMARY KEY, expires_seconds REAL NOT NULL) STRICT;
INSERT INTO "sessions" VALUES('00',1800000063.0);
CREATE TABLE track_counts (
  incident INTEGER NOT NULL REFERENCES incidents ON DELETE CASCADE,
  source TEXT NOT NULL,
  point_count INTEGER NOT NULL,
  PRIMARY KEY (incident, source)
) STRICT, WITHOUT ROWID;
INSERT INTO "track_counts" VALUES(1,'roof',1);
CREATE TABLE track_points (
  incident INTEGER NOT NULL REFERENCES incidents ON DELETE CASCADE,
  source TEXT NOT NULL,
  time_seconds REAL NOT NULL,
  track INTEGER NOT NULL,
  x REAL NOT NULL,
  y REAL NOT NULL,
  width REAL NOT NULL,
  height REAL NOT NULL,
  class TEXT NOT NULL,
  score REAL NOT NULL,
  PRIMARY KEY (incident, source, time_seconds, track)
) STRICT, WITHOUT ROWID;
INSERT INTO "track_points" VALUES(1,'roof',1800000001.0,3,10.0,20.0,8.0,6.0,'drone',0.9);
CREATE INDEX incidents_by_end ON incidents (end_seconds);
CREATE INDEX incidents_open ON incidents (number) WHERE is_open;
CREATE INDEX listings_by_incident ON listings (incident);
CREATE TRIGGER count_track_point AFTER INSERT ON track_points BEGIN
  INSERT INTO track_counts VALUES (new.incident, new.source, 1)
  ON CONFLICT DO UPDATE SET point_count = point_count + 1;
END;
CREATE INDEX media_by_incident ON media (incident);
CREATE INDEX media_by_age ON media (kind, start_seconds);
CREATE TRIGGER count_media AFTER INSERT ON media BEGIN
  UPDATE media_total SET byte_count = byte_count + new.byte_count;
END;
CREATE TRIGGER discount_media AFTER DELETE ON media BEGIN
  UPDATE media_total SET byte_count = byte_count - old.byte_count;
END;
CREATE INDEX actions_by_incident ON actions (incident);
CREATE INDEX health_by_source ON health (source);
CREATE INDEX health_by_age ON health (time_seconds);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('announcements',3);
COMMIT;
