CREATE TABLE customer(id INTEGER PRIMARY KEY, name TEXT, city TEXT, joined TEXT);
CREATE TABLE product(id INTEGER PRIMARY KEY, title TEXT, category INTEGER,
                     price REAL, stock INTEGER);
CREATE TABLE purchase(id INTEGER PRIMARY KEY, customer INTEGER, day TEXT, total REAL);
CREATE TABLE line(purchase INTEGER, product INTEGER, quantity INTEGER);
CREATE INDEX purchase_by_customer ON purchase(customer);
CREATE INDEX line_by_purchase ON line(purchase);
