CREATE TABLE questions (
    id BIGINT PRIMARY KEY,
    event BIGINT NOT NULL REFERENCES events,
    author BIGINT NOT NULL REFERENCES members ON DELETE CASCADE,
    arm TEXT NOT NULL,
    scenario TEXT NOT NULL,
    language TEXT NOT NULL,
    feedback TEXT,
    left_out BIGINT NOT NULL,
    created BIGINT NOT NULL
);
CREATE INDEX questions_by_event ON questions (event);
CREATE INDEX questions_by_author ON questions (author);

CREATE TABLE revisions (
    id BIGINT PRIMARY KEY,
    question BIGINT NOT NULL REFERENCES questions ON DELETE CASCADE,
    wording TEXT NOT NULL,
    help TEXT,
    verification TEXT,
    created BIGINT NOT NULL
);
CREATE INDEX revisions_by_question ON revisions (question);

CREATE TABLE suggestions (
    id BIGINT PRIMARY KEY,
    question BIGINT NOT NULL REFERENCES questions ON DELETE CASCADE,
    strategy TEXT,
    wording TEXT,
    created BIGINT NOT NULL
);
CREATE INDEX suggestions_by_question ON suggestions (question);

CREATE TABLE surveys (
    member BIGINT PRIMARY KEY REFERENCES members ON DELETE CASCADE,
    arm TEXT NOT NULL,
    answers TEXT NOT NULL
);

CREATE TABLE validators (
    member BIGINT NOT NULL REFERENCES members ON DELETE CASCADE,
    culture TEXT NOT NULL,
    approved BIGINT NOT NULL,
    PRIMARY KEY (member, culture)
);
