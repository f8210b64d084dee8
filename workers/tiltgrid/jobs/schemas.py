"""The schemas that jobs can name, and what a job asks for."""

from sqlalchemy import delete, exists, func, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session
from sqlmodel import col

from tiltgrid.document import schema_file
from tiltgrid.document.errors import ConflictError, InputError, InvalidError, NotFoundError
from tiltgrid.document.request import Engine, Request
from tiltgrid.jobs.tables import Job, StoredSchema
from tiltgrid.terms import UNFINISHED


class UnknownSchemaError(NotFoundError):
    code = "unknown_schema"


class UnusableSchemaError(InvalidError, InputError):
    code = "unknown_schema"


class SchemaInUseError(ConflictError):
    code = "schema_in_use"


def put(session: Session, name: str, source: bytes) -> StoredSchema:
    """Replaces any of that name, also for the jobs that wait."""
    if (own := schema_file.parse(source).name) != name:
        raise schema_file.SchemaError(f"The schema's own name is {own!r}, not {name!r}")
    values = {"source": source, "updated_at": func.now()}
    made = insert(StoredSchema).values(name=name, **values)
    return session.scalars(
        made.on_conflict_do_update(index_elements=["name"], set_=values).returning(StoredSchema)
    ).one()


def listed(session: Session) -> list[StoredSchema]:
    return list(session.scalars(select(StoredSchema).order_by("name")))


def find(session: Session, name: str) -> StoredSchema:
    if stored := session.get(StoredSchema, name):
        return stored
    raise UnknownSchemaError(f"There is no schema {name!r}")


def remove(session: Session, name: str) -> None:
    find(session, name)
    for status in UNFINISHED:
        waiting = exists().where(Job.has_status(status), col(Job.schema_name) == name)
        if session.scalar(select(waiting)):
            raise SchemaInUseError(f"A job that is {status} names the schema {name!r}")
    session.execute(delete(StoredSchema).filter_by(name=name))


def request_of(
    session: Session, engine: str, schema_name: str | None, questions: list[str]
) -> Request:
    try:
        schema = schema_file.parse(find(session, schema_name).source) if schema_name else None
    except UnknownSchemaError as error:
        raise UnusableSchemaError(str(error)) from error
    return Request(engine=Engine(engine), schema=schema, questions=tuple(questions))
