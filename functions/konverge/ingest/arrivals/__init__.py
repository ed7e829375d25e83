"""Holding a new namespace until the providers and guardrails that were uploaded with it are in force.

Uploads and their events come in any order, and a resource stays in the account where it was created. In a
namespace that has resources already, a later provider is an edit that moves them, and waits for approval.
"""
