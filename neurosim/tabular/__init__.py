"""From a table as people save it to a trained model that answers in their own terms."""
