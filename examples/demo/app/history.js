const month = { bills: [50, 32, 18] };

const total = month.bills.reduce((sum, bill) => sum + bill, 0);
document.querySelector('output').textContent = `This month: $${total}`;
