/** A database of format N has had the first N of these. A released one never changes: add another. */
export const MIGRATIONS: readonly string[] = [
  `
CREATE TABLE incidents (
  number INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  end_seconds REAL NOT NULL,
  is_open INTEGER NOT NULL,
  acknowledged_seconds REAL,
  mark TEXT CHECK (mark IN ('true', 'false')),
  body TEXT NOT NULL
) STRICT;
CREATE INDEX incidents_by_end ON incidents (end_seconds);
CREATE INDEX incidents_open ON incidents (number) WHERE is_open;

CREATE TABLE kinds (
  kind INTEGER PRIMARY KEY,
  sensor_bits INTEGER NOT NULL,
  is_open INTEGER NOT NULL,
  is_acknowledged INTEGER NOT NULL,
  mark TEXT NOT NULL,
  score_percent INTEGER NOT NULL,
  UNIQUE (sensor_bits, is_open, is_acknowledged, mark, score_percent)
) STRICT;
CREATE TABLE listings (
  source TEXT NOT NULL,
  kind INTEGER NOT NULL,
  start_seconds REAL NOT NULL,
  incident INTEGER NOT NULL REFERENCES incidents ON DELETE CASCADE,
  PRIMARY KEY (source, kind, start_seconds, incident)
) STRICT, WITHOUT ROWID;
CREATE INDEX listings_by_incident ON listings (incident);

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
CREATE TABLE track_counts (
  incident INTEGER NOT NULL REFERENCES incidents ON DELETE CASCADE,
  source TEXT NOT NULL,
  point_count INTEGER NOT NULL,
  PRIMARY KEY (incident, source)
) STRICT, WITHOUT ROWID;
CREATE TRIGGER count_track_point AFTER INSERT ON track_points BEGIN
  INSERT INTO track_counts VALUES (new.incident, new.source, 1)
  ON CONFLICT DO UPDATE SET point_count = point_count + 1;
END;

CREATE TABLE media (
  path TEXT NOT NULL UNIQUE,
  incident INTEGER NOT NULL REFERENCES incidents ON DELETE CASCADE,
  kind TEXT NOT NULL,
  start_seconds REAL NOT NULL,
  byte_count INTEGER NOT NULL,
  body TEXT NOT NULL
) STRICT;
CREATE INDEX media_by_incident ON media (incident);
CREATE INDEX media_by_age ON media (kind, start_seconds);
CREATE TABLE media_total (byte_count INTEGER NOT NULL) STRICT;
INSERT INTO media_total VALUES (0);
CREATE TRIGGER count_media AFTER INSERT ON media BEGIN
  UPDATE media_total SET byte_count = byte_count + new.byte_count;
END;
CREATE TRIGGER discount_media AFTER DELETE ON media BEGIN
  UPDATE media_total SET byte_count = byte_count - old.byte_count;
END;

CREATE TABLE actions (
  incident INTEGER NOT NULL REFERENCES incidents ON DELETE CASCADE,
  time_seconds REAL NOT NULL,
  action TEXT NOT NULL,
  who TEXT NOT NULL
) STRICT;
CREATE INDEX actions_by_incident ON actions (incident);

CREATE TABLE announcements (
  sequence INTEGER PRIMARY KEY AUTOINCREMENT,
  incident INTEGER NOT NULL REFERENCES incidents ON DELETE CASCADE,
  event TEXT NOT NULL,
  body TEXT NOT NULL,
  UNIQUE (incident, event)
) STRICT;
CREATE TABLE cursors (receiver TEXT PRIMARY KEY, sequence INTEGER NOT NULL) STRICT;

CREATE TABLE health (
  number INTEGER PRIMARY KEY,
  time_seconds REAL NOT NULL,
  source TEXT NOT NULL,
  status TEXT NOT NULL,
  problem TEXT
) STRICT;
CREATE INDEX health_by_source ON health (source);
CREATE INDEX health_by_age ON health (time_seconds);

CREATE TABLE areas (source TEXT PRIMARY KEY, body TEXT NOT NULL) STRICT;
CREATE TABLE sessions (digest TEXT PRIMARY KEY, expires_seconds REAL NOT NULL) STRICT;
`,
];
