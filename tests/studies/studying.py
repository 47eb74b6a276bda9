"""Studies for tests. Every answer here comes from a rule, whichever kind its rater is marked as."""

import asyncio

from sqlalchemy import update

from annotation.labelfiles import parse_labels
from app import studies as st
from app.analysis import find_judge
from app.store.studies import queries as stored
from app.store.studies.tables import QUEUE

NOISY = "scripted:noise=0.2"


def create(store, name="pilot", guideline_file=None, **design):
    design = {"size": 8, "raters_per_action": 2} | design
    return st.create_study(store, st.StudyDesign(name, **design), guideline_file)


def rater(store, study, name, given_by="person"):
    return st.rater_by_token(store, st.invite(store, study, name, given_by))


def items_of(store, study):
    with store.database.reading() as connection:
        return list(stored.items(connection, study.id).values())


def key_of(item):
    return item.episode, item.action


def work(store, who, answer="yes", limit=None):
    """Labels until nothing is free, and gives the items in their order."""
    done = []
    while len(done) != limit and (item := st.next_item(store, who)):
        st.save_label(store, who, item.position, answer(item) if callable(answer) else answer)
        done.append(key_of(item))
    return done


def let_hours_pass(store):
    with store.database.writing() as connection:
        connection.execute(update(QUEUE).values(held_until=QUEUE.c.held_until - 5 * 3600))


def import_text(store, study, text, given_by=None):
    data = text.encode() if isinstance(text, str) else text
    return st.import_labels(store, study, parse_labels(data, "f.csv"), given_by, "f.csv")


def judge(store, study, server, guideline=None, model="openai/mock"):
    judging = st.StudyJudging(store, study, find_judge(model, server.url), guideline)
    return asyncio.run(judging.run())
