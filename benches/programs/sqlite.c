/* SQLite as one module, and a session that inserts, indexes, joins and sorts in memory. */
#define SQLITE_THREADSAFE 0
#define SQLITE_OMIT_LOAD_EXTENSION
#include "sqlite3.c"

static const char session[] =
    "CREATE TABLE item(id INTEGER PRIMARY KEY, kind INTEGER, name TEXT, price REAL);"
    "WITH RECURSIVE n(i) AS (VALUES(1) UNION ALL SELECT i + 1 FROM n WHERE i < 150000)"
    "  INSERT INTO item SELECT i, i * 7919 % 1000, printf('item %x', i * 2654435761 % 1000003), i % 977 / 4.0 FROM n;"
    "CREATE INDEX by_name ON item(name);"
    "UPDATE item SET price = price + 1 WHERE name LIKE '%a_b%';"
    "SELECT kind, count(*), sum(price) FROM item GROUP BY kind ORDER BY 3 DESC, 1 LIMIT 3;"
    "SELECT count(*), max(b.name) FROM item a JOIN item b ON b.id = a.kind * 100 + a.id % 100;";

static int show(void *unused, int count, char **values, char **names) {
    for (int at = 0; at < count; at++) puts(values[at]);
    return 0;
}

int main(void) {
    sqlite3 *database;
    return sqlite3_open(":memory:", &database) || sqlite3_exec(database, session, show, 0, 0);
}
