"""The one tokenizer, and what is known about words."""
