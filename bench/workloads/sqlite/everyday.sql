-- Reports and upkeep: joins, grouping, sorting, subqueries, updates and deletes.
CREATE INDEX line_by_product ON line(product, quantity);
CREATE INDEX purchase_by_day ON purchase(day);
UPDATE purchase SET total = (SELECT sum(quantity * price) FROM line
  JOIN product ON product.id = line.product WHERE line.purchase = purchase.id);
SELECT city, count(*), round(sum(total), 2) FROM customer
  JOIN purchase ON purchase.customer = customer.id GROUP BY city ORDER BY 3 DESC, 1;
SELECT category, substr(day, 1, 4) AS year, sum(quantity), round(avg(price), 2)
  FROM line JOIN product ON product.id = line.product
  JOIN purchase ON purchase.id = line.purchase GROUP BY category, year;
SELECT a.product, b.product, count(*) AS together FROM line a
  JOIN line b ON a.purchase = b.purchase AND a.product < b.product
  GROUP BY 1, 2 ORDER BY together DESC, 1, 2 LIMIT 50;
SELECT name, count(DISTINCT product) FROM customer
  LEFT JOIN purchase ON purchase.customer = customer.id
  LEFT JOIN line ON line.purchase = purchase.id GROUP BY customer.id ORDER BY 2, 1;
SELECT count(*), max(length(title)) FROM line JOIN product ON product.id = line.product
  WHERE title LIKE '%ing %' OR title LIKE 'st%';
SELECT id, day, CASE WHEN total > 900 THEN 'large' ELSE 'small' END FROM purchase
  WHERE day BETWEEN '2018-01-01' AND '2021-12-31' ORDER BY total DESC, id;
SELECT name FROM customer WHERE NOT EXISTS (SELECT 1 FROM purchase
  WHERE purchase.customer = customer.id AND day > '2022') ORDER BY name;
UPDATE line SET quantity = quantity + 1
  WHERE product IN (SELECT id FROM product WHERE price < 15);
DELETE FROM line WHERE purchase IN (SELECT id FROM purchase WHERE day < '2019');
DELETE FROM purchase WHERE day < '2019';
SELECT count(*), sum(quantity) FROM line;
