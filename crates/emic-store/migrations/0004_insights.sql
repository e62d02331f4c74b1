CREATE TABLE themes (
    id BIGINT PRIMARY KEY,
    event BIGINT NOT NULL REFERENCES events,
    locale TEXT NOT NULL,
    name TEXT NOT NULL,
    description TEXT NOT NULL
);
CREATE INDEX themes_by_event ON themes (event);

CREATE TABLE remarks (
    id BIGINT PRIMARY KEY,
    theme BIGINT NOT NULL REFERENCES themes ON DELETE CASCADE,
    author BIGINT NOT NULL REFERENCES members ON DELETE CASCADE,
    text TEXT NOT NULL,
    created BIGINT NOT NULL
);
CREATE INDEX remarks_by_theme ON remarks (theme);

CREATE TABLE tags (
    conversation BIGINT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    theme BIGINT NOT NULL REFERENCES themes ON DELETE CASCADE,
    PRIMARY KEY (conversation, theme)
);
CREATE INDEX tags_by_theme ON tags (theme);

CREATE TABLE quotes (
    conversation BIGINT PRIMARY KEY REFERENCES conversations ON DELETE CASCADE
);

-- The organiser's own words for the report.
CREATE TABLE prefaces (
    event BIGINT PRIMARY KEY REFERENCES events,
    summary TEXT NOT NULL,
    grouping_rules TEXT NOT NULL
);

-- A review has its task's id. The reviewer's opinion is that task's assignment.
CREATE TABLE reviews (
    id BIGINT PRIMARY KEY REFERENCES tasks ON DELETE CASCADE,
    event BIGINT NOT NULL REFERENCES events,
    locale TEXT NOT NULL,
    language TEXT NOT NULL,
    content TEXT NOT NULL
);
CREATE INDEX reviews_by_event ON reviews (event);
