"""Durable work. The database holds each job; Celery only wakes a worker to look for one."""
