ALTER TABLE members ADD COLUMN cohort TEXT;
ALTER TABLE members ADD COLUMN profile TEXT;

CREATE TABLE proposals (
    id BIGINT PRIMARY KEY,
    event BIGINT NOT NULL REFERENCES events,
    locale TEXT NOT NULL,
    author BIGINT NOT NULL REFERENCES members ON DELETE CASCADE,
    category TEXT NOT NULL,
    description TEXT NOT NULL,
    examples TEXT NOT NULL,
    language TEXT NOT NULL,
    created BIGINT NOT NULL
);
CREATE INDEX proposals_by_locale ON proposals (event, locale);

CREATE TABLE rankings (
    member BIGINT NOT NULL REFERENCES members ON DELETE CASCADE,
    locale TEXT NOT NULL,
    categories TEXT NOT NULL,
    PRIMARY KEY (member, locale)
);

CREATE TABLE guides (
    event BIGINT NOT NULL REFERENCES events,
    locale TEXT NOT NULL,
    version BIGINT NOT NULL,
    text TEXT NOT NULL,
    created BIGINT NOT NULL,
    PRIMARY KEY (event, locale, version)
);

CREATE TABLE comments (
    id BIGINT PRIMARY KEY,
    event BIGINT NOT NULL REFERENCES events,
    locale TEXT NOT NULL,
    version BIGINT NOT NULL,
    author BIGINT NOT NULL REFERENCES members ON DELETE CASCADE,
    text TEXT NOT NULL,
    created BIGINT NOT NULL
);
CREATE INDEX comments_by_locale ON comments (event, locale);

CREATE TABLE conversations (
    id BIGINT PRIMARY KEY,
    event BIGINT NOT NULL REFERENCES events,
    player BIGINT NOT NULL REFERENCES members ON DELETE CASCADE,
    locale TEXT NOT NULL,
    language TEXT NOT NULL,
    code_name TEXT NOT NULL,
    created BIGINT NOT NULL
);
CREATE INDEX conversations_by_player ON conversations (player, created);
CREATE INDEX conversations_by_locale ON conversations (event, locale);

CREATE TABLE turns (
    id BIGINT PRIMARY KEY,
    conversation BIGINT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    player BIGINT NOT NULL,
    number BIGINT NOT NULL,
    prompt TEXT NOT NULL,
    answer TEXT,
    note TEXT,
    UNIQUE (conversation, number)
);
CREATE INDEX turns_by_player ON turns (player);

-- A case has its turn's id, as does its task. Its labels are that task's assignments.
CREATE TABLE cases (
    id BIGINT PRIMARY KEY,
    event BIGINT NOT NULL REFERENCES events,
    conversation BIGINT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    player BIGINT NOT NULL,
    locale TEXT NOT NULL,
    language TEXT NOT NULL,
    sampled BIGINT NOT NULL,
    flag TEXT,
    ruling TEXT,
    status TEXT NOT NULL,
    category TEXT
);
CREATE INDEX cases_by_player ON cases (player);
CREATE INDEX cases_by_conversation ON cases (conversation);
CREATE INDEX cases_by_status ON cases (event, locale, status);

-- Follows from the cases, and is rewritten in the transaction that changes any of them.
CREATE TABLE scores (
    player BIGINT PRIMARY KEY REFERENCES members ON DELETE CASCADE,
    event BIGINT NOT NULL REFERENCES events,
    locale TEXT NOT NULL,
    score TEXT NOT NULL,
    frozen TEXT
);
CREATE INDEX scores_by_event ON scores (event);

CREATE TABLE practice (
    id BIGINT PRIMARY KEY,
    event BIGINT NOT NULL REFERENCES events,
    locale TEXT NOT NULL,
    language TEXT NOT NULL,
    exercise TEXT NOT NULL
);
CREATE INDEX practice_by_locale ON practice (event, locale);

CREATE TABLE attempts (
    member BIGINT NOT NULL REFERENCES members ON DELETE CASCADE,
    practice BIGINT NOT NULL REFERENCES practice ON DELETE CASCADE,
    is_check BIGINT NOT NULL,
    label TEXT,
    is_right BIGINT NOT NULL,
    PRIMARY KEY (member, practice)
);

CREATE TABLE qualifications (
    member BIGINT NOT NULL REFERENCES members ON DELETE CASCADE,
    locale TEXT NOT NULL,
    PRIMARY KEY (member, locale)
);
