-- Runs unchanged on SQLite and PostgreSQL. Times are microseconds since 1970, flags are 0 or 1,
-- money is billionths of a dollar, and passwords, tokens and recovery codes are kept only as hashes.

CREATE TABLE accounts (
    id BIGINT PRIMARY KEY,
    login TEXT UNIQUE,
    password TEXT,
    hosts BIGINT NOT NULL,
    recovery TEXT UNIQUE
);

CREATE TABLE sessions (
    token TEXT PRIMARY KEY,
    account BIGINT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    expires BIGINT NOT NULL
);
CREATE INDEX sessions_by_account ON sessions (account);

CREATE TABLE allowances (
    name TEXT PRIMARY KEY,
    expires BIGINT NOT NULL,
    used BIGINT NOT NULL
);

CREATE TABLE events (
    id BIGINT PRIMARY KEY,
    name TEXT NOT NULL,
    content_note TEXT NOT NULL,
    consent TEXT NOT NULL,
    plan TEXT NOT NULL,
    created BIGINT NOT NULL
);

CREATE TABLE budgets (
    event BIGINT PRIMARY KEY REFERENCES events,
    requests BIGINT NOT NULL,
    cost BIGINT NOT NULL,
    most_requests BIGINT NOT NULL,
    most_cost BIGINT NOT NULL
);

CREATE TABLE join_codes (
    code TEXT PRIMARY KEY,
    event BIGINT NOT NULL REFERENCES events,
    cohort TEXT NOT NULL,
    UNIQUE (event, cohort)
);

CREATE TABLE invitations (
    token TEXT PRIMARY KEY,
    event BIGINT REFERENCES events,
    offer TEXT NOT NULL,
    expires BIGINT NOT NULL,
    used_by BIGINT
);

CREATE TABLE members (
    id BIGINT PRIMARY KEY,
    event BIGINT NOT NULL REFERENCES events,
    account BIGINT NOT NULL REFERENCES accounts,
    name TEXT NOT NULL,
    name_key TEXT,
    grants TEXT NOT NULL,
    arm TEXT,
    removed BIGINT NOT NULL,
    joined BIGINT NOT NULL,
    UNIQUE (account, event),
    UNIQUE (event, name_key)
);

CREATE TABLE consents (
    member BIGINT NOT NULL REFERENCES members ON DELETE CASCADE,
    content_note TEXT NOT NULL,
    consent TEXT NOT NULL,
    given BIGINT NOT NULL
);
CREATE INDEX consents_by_member ON consents (member);

CREATE TABLE audit (
    event BIGINT NOT NULL REFERENCES events,
    actor BIGINT REFERENCES members ON DELETE SET NULL,
    what TEXT NOT NULL,
    at BIGINT NOT NULL
);
CREATE INDEX audit_by_event ON audit (event, at);

-- Model calls that are under way or have failed. One that succeeds is deleted.
CREATE TABLE jobs (
    id BIGINT PRIMARY KEY,
    event BIGINT NOT NULL REFERENCES events,
    member BIGINT REFERENCES members ON DELETE CASCADE,
    work TEXT NOT NULL,
    attempt BIGINT NOT NULL,
    lease BIGINT NOT NULL,
    failure TEXT
);
CREATE INDEX jobs_by_member ON jobs (member);

CREATE TABLE journal (
    event BIGINT NOT NULL REFERENCES events,
    call TEXT NOT NULL,
    item TEXT NOT NULL,
    reply TEXT NOT NULL,
    PRIMARY KEY (event, call)
);

CREATE TABLE files (
    event BIGINT NOT NULL REFERENCES events,
    name TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (event, name)
);

-- Work that goes to several people, each blind to the others.
CREATE TABLE tasks (
    id BIGINT PRIMARY KEY,
    event BIGINT NOT NULL REFERENCES events,
    queue TEXT NOT NULL,
    author BIGINT REFERENCES members ON DELETE CASCADE,
    taken BIGINT NOT NULL,
    place BIGINT NOT NULL
);
CREATE INDEX tasks_by_queue ON tasks (event, queue, taken, place);
CREATE INDEX tasks_by_author ON tasks (author);

CREATE TABLE assignments (
    task BIGINT NOT NULL REFERENCES tasks ON DELETE CASCADE,
    member BIGINT NOT NULL REFERENCES members ON DELETE CASCADE,
    lease BIGINT,
    answer TEXT,
    answered BIGINT,
    PRIMARY KEY (task, member)
);
CREATE INDEX assignments_by_member ON assignments (member, lease);
CREATE INDEX open_assignments ON assignments (lease) WHERE lease IS NOT NULL;
