"""What is true, written to be obviously right. Private: any release may change these modules."""

__all__: list[str] = []
