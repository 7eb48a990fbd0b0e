-- What everyday.sql never uses: windows, recursion, JSON, dates, triggers, foreign
-- keys, upserts, compound queries, savepoints and the maintenance commands.
PRAGMA foreign_keys = ON;
SELECT purchase, rank() OVER (PARTITION BY product ORDER BY quantity),
  sum(quantity) OVER (ORDER BY rowid ROWS BETWEEN 20 PRECEDING AND 5 FOLLOWING),
  lag(product, 2) OVER (ORDER BY rowid), ntile(7) OVER (ORDER BY product, rowid)
  FROM line ORDER BY rowid;
CREATE TABLE calendar(day TEXT PRIMARY KEY, week TEXT) WITHOUT ROWID;
WITH RECURSIVE days(day) AS (VALUES('1960-01-01') UNION ALL
  SELECT date(day, '+1 day') FROM days WHERE day < '2025')
  INSERT INTO calendar SELECT day, strftime('%Y-%W', day, 'weekday 1') FROM days;
CREATE TABLE document AS SELECT purchase, json_object('id', purchase, 'lines',
  json_group_array(json_object('title', title, 'count', quantity))) AS body
  FROM line JOIN product ON product.id = line.product GROUP BY purchase;
SELECT key, count(*), total(length(fullkey)) FROM document, json_tree(body) GROUP BY 1;
SELECT json_extract(json_patch(json_set(body, '$.lines[0].count', 0), '{"id":null}'),
  '$.lines[0]') FROM document;
CREATE TABLE audit(product INTEGER REFERENCES product ON DELETE CASCADE,
  day TEXT REFERENCES calendar, note TEXT CHECK(note GLOB '[0-9A-F]*'));
CREATE TABLE tally(word TEXT COLLATE NOCASE PRIMARY KEY, uses INTEGER);
CREATE TRIGGER audited AFTER UPDATE ON line BEGIN
  INSERT INTO audit SELECT new.product, day, hex(printf('%5d|%s', old.quantity, day))
    FROM purchase WHERE id = new.purchase;
  INSERT INTO tally SELECT upper(trim(replace(substr(title, 1, instr(title, ' ')),
    'e', 'E'))), 1 FROM product WHERE id = new.product
    ON CONFLICT(word) DO UPDATE SET uses = uses + 1;
END;
SAVEPOINT trial;
UPDATE line SET quantity = quantity << 1;
ROLLBACK TO trial;
UPDATE line SET quantity = quantity | 8;
RELEASE trial;
SELECT day FROM calendar EXCEPT SELECT day FROM audit
  INTERSECT SELECT joined FROM customer ORDER BY 1;
ALTER TABLE tally RENAME COLUMN uses TO mentions;
ANALYZE;
REINDEX;
VACUUM;
PRAGMA integrity_check;
.mode json
SELECT * FROM audit;
.dump tally
