-- Recorded data of format 1. Never edit it: a new format adds its own.
CREATE TABLE counters_cells (
  key bytea PRIMARY KEY,
  format integer NOT NULL,
  epoch bigint NOT NULL,
  value bigint NOT NULL,
  attributes jsonb NOT NULL,
  created_at bigint NOT NULL,
  updated_at bigint NOT NULL,
  expires_at bigint,
  floor bigint NOT NULL DEFAULT 0,
  writers bigint[] NOT NULL DEFAULT '{}',
  sequences bigint[] NOT NULL DEFAULT '{}',
  befores bigint[] NOT NULL DEFAULT '{}'
) WITH (fillfactor = 50);

CREATE TABLE counters_marks (
  key bytea NOT NULL,
  epoch bigint NOT NULL,
  name bytea NOT NULL,
  delta bigint NOT NULL,
  result bigint,
  expires_at bigint,
  PRIMARY KEY (key, epoch, name)
);

INSERT INTO counters_cells VALUES ('default/long/-/caf\303\251\000', 1, 7, 42, '{"site": "eu+west%2F1"}',
  1767225600000, 1767225600001, 4102444800000, 1000, '{11,12}', '{2000,3000}', '{40,NULL}');
INSERT INTO counters_marks VALUES
  ('default/long/-/caf\303\251\000', 7, 'order-1', 2, 42, 4070908800000),
  ('default/long/-/caf\303\251\000', 7, 'task', -1, NULL, NULL);
