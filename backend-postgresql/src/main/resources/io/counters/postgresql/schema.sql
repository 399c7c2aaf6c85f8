-- Only the key is indexed and pages keep room, so that a change rewrites its row in place.
CREATE TABLE IF NOT EXISTS counters_cells (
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

CREATE TABLE IF NOT EXISTS counters_marks (
  key bytea NOT NULL,
  epoch bigint NOT NULL,
  name bytea NOT NULL,
  delta bigint NOT NULL,
  result bigint,
  expires_at bigint,
  PRIMARY KEY (key, epoch, name)
);

-- Applies changes in the order given and commits them, with a line of answer for each.
CREATE OR REPLACE PROCEDURE counters_apply_1(changes json, skip_locked boolean, INOUT answers text)
LANGUAGE plpgsql AS $$
DECLARE
  s record; c counters_cells; lines text[]; line text; place integer; was bigint;
  cut bigint; stale bigint; marked boolean; marks text;
BEGIN
  IF current_setting('transaction_isolation') <> 'read committed' THEN
    COMMIT;
    SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
  END IF;
  line := set_config('lock_timeout', '100ms', true) || set_config('enable_seqscan', 'off', true)
    || set_config('plan_cache_mode', 'force_generic_plan', true) || set_config('client_min_messages', 'warning', true);
  FOR s IN SELECT * FROM json_to_recordset(changes) AS (
    key bytea, epoch bigint, writer bigint, sequence bigint, now bigint, low bigint, high bigint, amount bigint,
    kind text, blank jsonb, expected jsonb, written jsonb, expiry bigint, absent bytea[], marks json, notice text)
  LOOP
    -- A plain add of a writer that the cell knows takes one statement.
    IF s.kind = 'plain' AND NOT skip_locked THEN
      UPDATE counters_cells SET value = value + s.amount, updated_at = greatest(updated_at, s.now),
        attributes = coalesce(attributes || s.written, attributes),
        sequences[array_position(writers, s.writer)] = s.sequence, befores[array_position(writers, s.writer)] = value
      WHERE key = s.key AND format = 1 AND epoch = s.epoch AND sequences[array_position(writers, s.writer)] < s.sequence
        AND value BETWEEN s.low AND s.high AND (expires_at > s.now AND s.blank || attributes @> s.expected) IS NOT FALSE
        AND cardinality(sequences) = cardinality(writers) AND cardinality(befores) = cardinality(writers)
      RETURNING value - s.amount INTO was;
      IF FOUND THEN
        lines := array_append(lines, 'applied ' || was);
        CONTINUE;
      END IF;
    END IF;

    IF skip_locked THEN
      SELECT * INTO c FROM counters_cells WHERE key = s.key FOR UPDATE SKIP LOCKED;
    ELSE
      SELECT * INTO c FROM counters_cells WHERE key = s.key FOR UPDATE;
    END IF;
    place := array_position(c.writers, s.writer);
    line := CASE
      WHEN c.key IS NULL THEN 'gone'
      WHEN c.format <> 1 OR cardinality(c.writers) <> ANY (ARRAY[cardinality(c.sequences), cardinality(c.befores)])
        THEN 'damaged ' || c.format
      WHEN c.epoch <> s.epoch THEN 'gone'
      WHEN s.sequence = c.sequences[place] THEN coalesce('applied ' || c.befores[place], 'voided')
      WHEN s.sequence <= coalesce(c.sequences[place], c.floor) THEN 'forgotten' END;
    IF line = 'forgotten' THEN
      SELECT 'forgotten ' || greatest(c.floor, max(q)) INTO line FROM unnest(c.sequences) q;
    ELSIF c.key IS NULL AND skip_locked THEN
      SELECT CASE count(*) WHEN 0 THEN 'gone' ELSE 'locked' END INTO line FROM counters_cells WHERE key = s.key;
    ELSIF line IS NULL AND s.kind <> 'fence' THEN
      -- A statement of its own, so that it sees the marks of whoever had the row before.
      marked := false;
      marks := '';
      IF s.absent IS NOT NULL THEN
        SELECT bool_or(m.expires_at IS NULL OR m.expires_at > s.now),
          string_agg(format(' %s %s %s %s', encode(m.name, 'hex'), m.delta, m.result, m.expires_at), '')
        INTO marked, marks FROM unnest(s.absent) n,
          LATERAL (SELECT * FROM counters_marks WHERE key = s.key AND epoch = s.epoch AND name = n LIMIT 1) m;
      END IF;
      IF marked OR c.value NOT BETWEEN s.low AND s.high OR c.expires_at <= s.now
        OR NOT s.blank || c.attributes @> s.expected THEN
        line := format('refused %s %s %s %s %s%s', c.value, translate(c.attributes::text, ':,{}" ;', '=&'),
          c.created_at, c.updated_at, c.expires_at, marks);
      END IF;
    END IF;

    IF line IS NULL THEN
      -- A new writer first prunes the receipts older than 10 minutes and, of 500, all but the newest 400.
      stale := (s.now - 600000) * 1000;
      IF place IS NULL AND (cardinality(c.writers) >= 500 OR stale > ANY (c.sequences)) THEN
        SELECT max(q) INTO cut FROM (SELECT q, row_number() OVER (ORDER BY q DESC) n FROM unnest(c.sequences) q) r
        WHERE q < stale OR (n > 400 AND cardinality(c.writers) >= 500);
        SELECT greatest(c.floor, cut), coalesce(array_agg(w), '{}'), coalesce(array_agg(q), '{}'),
          coalesce(array_agg(b), '{}') INTO c.floor, c.writers, c.sequences, c.befores
        FROM unnest(c.writers, c.sequences, c.befores) r(w, q, b) WHERE q > cut;
      END IF;
      place := coalesce(place, cardinality(c.writers) + 1);
      was := CASE WHEN s.kind <> 'fence' THEN c.value END;
      UPDATE counters_cells SET value = CASE s.kind WHEN 'assign' THEN s.amount ELSE value + s.amount END,
        attributes = coalesce(attributes || s.written, attributes), expires_at = greatest(expires_at, s.expiry),
        updated_at = CASE s.kind WHEN 'fence' THEN updated_at ELSE greatest(updated_at, s.now) END, floor = c.floor,
        writers = c.writers[:place - 1] || s.writer || c.writers[place + 1:],
        sequences = c.sequences[:place - 1] || s.sequence || c.sequences[place + 1:],
        befores = c.befores[:place - 1] || was || c.befores[place + 1:]
      WHERE key = s.key;
      IF s.marks IS NOT NULL THEN
        -- A result is sent as an offset from the old value, and the sum wraps at 64 bits.
        INSERT INTO counters_marks (key, epoch, name, delta, result, expires_at)
        SELECT s.key, s.epoch, name, delta,
          (result + was + 27670116110564327424) % 18446744073709551616 - 9223372036854775808, expires_at
        FROM json_to_recordset(s.marks) AS (name bytea, delta bigint, result numeric, expires_at bigint)
        ON CONFLICT (key, epoch, name) DO UPDATE
        SET delta = excluded.delta, result = excluded.result, expires_at = excluded.expires_at;
      END IF;
      IF s.notice IS NOT NULL THEN
        PERFORM pg_notify('counters', s.notice);
      END IF;
      line := coalesce('applied ' || was, 'voided');
    END IF;
    lines := array_append(lines, line);
  END LOOP;
  answers := array_to_string(lines, ';');
  COMMIT;
END $$;
